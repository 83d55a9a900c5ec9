"""The cells of an edge table as people and dates. Each distinct cell of a batch is read once."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.addresses import parse_addresses
from tag_core.base.dates import AmbiguousDate, BadDate, evident_order, parse_date
from tag_core.base.errors import TagError
from tag_core.base.sheets import unguarded
from tag_core.base.spelling import EXPONENT, GROUPED, plain_id, tidy
from tag_core.read.formats.tables.settings import Role, TableSettings
from tag_core.read.reader import EVENTS, Events, Item, Skipped

BATCH_ROWS = 100_000
BATCH_CHARACTERS = 1 << 26

_RECIPIENTS: tuple[Role, ...] = ("to", "cc", "bcc")
_PLAIN = r"^(\+?[0-9]+|[a-z0-9_.+-]+@[a-z0-9.-]*[a-z0-9])$"  # one person, already spelled as stored
_NOBODY = {"", "-", "n/a", "N/A", "NA", "nan", "NaN", "null", "NULL", "None"}
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")


@dataclass(frozen=True)
class Batch:
    lines: Sequence[int]
    cells: dict[Role, pa.Array]  # strings, with no nulls


class BadCell(ValueError):
    """Its text completes the sentence "the cell '...' "."""


class CellReader:
    """Turns the batches of one file into events, and remembers what earlier batches showed of its style."""

    def __init__(self, file: str, settings: TableSettings) -> None:
        self._file = file
        self._separator = settings.recipient_separator
        self._order = settings.date_order
        self._commas_in_names = False

    def items(self, batch: Batch) -> Iterator[Item]:
        cells = batch.cells
        lines = pa.array(batch.lines, pa.int64()).cast(pa.string())
        columns = {"path": pc.binary_join_element_wise(f"{self._file}#", lines, "")}
        columns["sender"] = self._senders(batch)
        columns |= {role: self._recipients(batch, role) for role in _RECIPIENTS if role in cells}
        if "date" in cells:
            columns["date"] = self._dates(batch)
        columns |= {role: cells[role] for role in cells if role in ("subject", "text")}
        headers: dict[Role, str] = {"sender": "from_header", "to": "to_header", "cc": "cc_header"}
        for role, header in headers.items():
            if role in cells and pc.any(named := pc.match_substring_regex(cells[role], "<.*@")).as_py():
                columns[header] = pc.if_else(named, cells[role], "")
        rows = pa.table(columns, pa.schema([EVENTS.field(name) for name in columns]))

        content = [pc.list_value_length(columns[role]) for role in _RECIPIENTS if role in cells]
        content += [pc.binary_length(cells[role]) for role in cells if role in ("subject", "text")]
        sent = rows["sender"].is_valid().to_numpy()
        kept = sent & np.any([lengths.to_numpy() for lengths in content], axis=0)
        for row in np.flatnonzero(~kept):
            reason = "row with no recipient and no text" if sent[row] else "row with no sender"
            yield Skipped(rows["path"][row].as_py(), reason)
        if kept.any():
            yield Events(rows.filter(kept))

    def _senders(self, batch: Batch) -> pa.Array:
        cells = batch.cells["sender"]
        return cells if _all_plain(cells) else self._each(batch, cells, self._sender, pa.string())

    def _sender(self, cell: str) -> str | None:
        if _is_mail(cell):
            addresses = [address for address in _addresses(cell) if "@" in address]
            if len(addresses) > 1:
                raise BadCell("names several senders: give each a row")
            return addresses[0] if addresses else _person(cell)
        self._commas_in_names |= "," in cell
        return _person(cell)

    def _recipients(self, batch: Batch, role: Role) -> pa.Array:
        cells = batch.cells[role]
        if _all_plain(cells):
            return pa.ListArray.from_arrays(np.arange(len(cells) + 1, dtype=np.int32), cells)
        return self._each(batch, cells, self._people, pa.list_(pa.string()))

    def _people(self, cell: str) -> list[str]:
        if listed := re.fullmatch(r"\[\s*(['\"].*['\"]|[\d,\s]*)\s*\]", cell):  # as Python or JSON prints it
            parts = ["".join(found) for found in re.findall(r"'([^']*)'|\"([^\"]*)\"|(\d+)", listed[1])]
        elif self._separator:
            parts = re.split(rf"\n|{re.escape(self._separator)}", cell)
        elif _is_mail(cell):
            parts = [re.sub(r"[|\n]", ";", cell)]
        elif re.search(r"[;|\n]", cell):
            parts = re.split(r"[;|\n]", cell)
        elif self._commas_in_names:
            if cell.count(",") > 1 and not GROUPED.fullmatch(cell):
                raise BadCell("has commas both in and between names: separate people with ;")
            parts = [cell]
        elif "," in cell and GROUPED.fullmatch(cell):
            raise BadCell(
                "may be one id or several: set parse.tables.recipient_separator to ',' for several, else ';'"
            )
        else:
            parts = [cell] if EXPONENT.fullmatch(cell) else cell.split(",")
        groups = (_addresses(part) if _is_mail(part) else [_person(part)] for part in parts)
        return list(dict.fromkeys(person for group in groups for person in group if person))

    def _dates(self, batch: Batch) -> pa.Array:
        cells, kind = batch.cells["date"], EVENTS.field("date").type
        if "time" in batch.cells:
            day_only = pc.match_substring_regex(cells, r"^[^:]{6,}$")
            has_clock = pc.match_substring_regex(batch.cells["time"], r"^\d\d?:\d\d")
            joined = pc.binary_join_element_wise(cells, batch.cells["time"], " ")
            cells = pc.if_else(pc.and_(day_only, has_clock), joined, cells)
        for zone in (None, "UTC"):  # ISO 8601 throughout, without zones or with them
            with suppress(pa.ArrowInvalid):
                moments = pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.timestamp("ns", zone))
                return moments.cast(kind, safe=False)
        self._order = self._order or evident_order(pc.unique(cells).to_pylist())
        return self._each(batch, cells, self._date, kind)

    def _date(self, cell: str) -> datetime | None:
        try:
            return parse_date(cell, self._order)
        except AmbiguousDate as fault:
            raise BadCell(f"{fault}: set parse.tables.date_order to day_first or month_first") from None
        except BadDate as fault:
            raise BadCell(f"(a date) {fault}") from None

    def _each(
        self, batch: Batch, cells: pa.Array, read: Callable[[str], object], kind: pa.DataType
    ) -> pa.Array:
        coded = cells.dictionary_encode()
        results = []
        for cell in coded.dictionary.to_pylist():
            try:
                results.append(read(cell))
            except BadCell as fault:
                line = batch.lines[cells.index(cell).as_py()]
                raise TagError(f"{self._file} line {line}: {cell[:60]!r} {fault}") from None
        return pa.array(results, kind).take(coded.indices)


def _all_plain(cells: pa.Array) -> bool:
    return pc.all(pc.match_substring_regex(cells, _PLAIN)).as_py()


def _is_mail(cell: str) -> bool:
    return re.search(r"[^\s,;|'@]@\w", cell) is not None


def _person(cell: str) -> str | None:
    name = tidy(unguarded(cell))
    if name in _NOBODY or _SPREADSHEET_ERROR.fullmatch(name):
        return None
    if EXPONENT.fullmatch(person := plain_id(name)):
        raise BadCell("is an id that a spreadsheet has rounded: format the column as text and export again")
    return person


def _addresses(cell: str) -> list[str]:
    return parse_addresses(tidy(unguarded(cell)))
