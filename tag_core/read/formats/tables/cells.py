"""The cells of an edge table as people and dates. Each distinct cell of a batch is read once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.dates import AmbiguousDate, BadDate, evident_order, fault_of_column, parse_date
from tag_core.base.errors import TagError
from tag_core.read.formats.tables.batches import Batch, with_mails_joined
from tag_core.read.formats.tables.columns import RECIPIENTS
from tag_core.read.formats.tables.people import BadPerson, PeopleReader
from tag_core.read.formats.tables.settings import Role, TableSettings
from tag_core.read.reader import EVENTS, Events, Item, Remark, Skipped

_PLAIN = r"^(\+?[0-9]+|[a-z0-9_.+-]+@[a-z0-9.-]*[a-z0-9])$"  # one person, already spelled as stored
_MIDNIGHT = r"(?i)[ T](0?0:00(:00(\.0+)?)?( ?AM|Z)?|12:00(:00)? ?AM)$"
_TEXT_FILE = r"(?i)^([^\n]*[\\/]\S+\.txt)?$"
_HEADERS: dict[Role, str] = {"sender": "from_header", "to": "to_header", "cc": "cc_header"}
_ORDER_ADVICE = ": set parse.tables.date_order to day_first or month_first"

Faults = dict[int, tuple[str, ValueError]]  # the cell and what is wrong with it, by row


def table_items(batches: Iterable[Batch], file: str, settings: TableSettings) -> Iterator[Item]:
    reader = _CellReader(file, settings)
    for batch in batches:
        yield from reader.items(batch)
    for what, (count, example) in reader.remarks.items():
        yield Remark(file, f"{what}: {count:,}, such as {example}")


class _CellReader:
    """Turns the batches of one file into events.

    A fault that the first batch has throughout is the file's, and is raised. Others cost only their rows.
    """

    def __init__(self, file: str, settings: TableSettings) -> None:
        self._file, self._order, self._is_first = file, settings.date_order, True
        self._people = PeopleReader(settings.recipient_separator)
        self.remarks: dict[str, tuple[int, str]] = {}  # a count and an example of each

    def items(self, batch: Batch) -> Iterator[Item]:
        if self._is_first and not batch.lines:
            raise batch.bad_rows[0].error(self._file)
        events = list(self._events(batch)) if batch.lines else []
        if self._is_first:
            yield Remark(self._file, batch.columns)
        for row in batch.bad_rows:
            if row.cells:
                self._remark(
                    "rows that were read in spite of a stray quote", 1, f"line {row.line} ({row.advice})"
                )
            else:
                yield Skipped(f"{self._file}#{row.line}", f"row that {row.fault}", row.advice)
        yield from events
        self._is_first = False

    def _events(self, given: Batch) -> Iterator[Item]:
        batch = with_mails_joined(given)
        if joined := sorted(set(given.lines) - set(batch.lines)) if batch is not given else []:
            self._remark(
                "rows joined to an earlier one with their Message-ID", len(joined), f"line {joined[0]}"
            )
        cells = dict(batch.cells)
        if "text" in cells and _all_match(cells["text"], _TEXT_FILE) and not _all_match(cells["text"], "^$"):
            self._remark(
                "rows whose text is in another file, which is not read",
                len(cells.pop("text")),
                f"line {batch.lines[0]}",
            )
        faults: Faults = {}
        lines = pa.array(batch.lines, pa.int64()).cast(pa.string())
        columns = {"path": pc.binary_join_element_wise(f"{self._file}#", lines, "")}
        columns["sender"] = self._senders(cells["sender"], faults)
        columns |= {role: self._recipients(cells[role], faults) for role in RECIPIENTS if role in cells}
        if self._is_first and 2 * len(faults) > len(lines):
            raise TagError(f"{self._file} {_first(faults, batch)}")
        if "date" in cells:
            columns["date"] = self._dates(batch)
        columns |= {role: cells[role] for role in cells if role in ("subject", "text")}
        for role, header in _HEADERS.items():
            if role in cells and pc.any(named := pc.match_substring_regex(cells[role], "<.*@")).as_py():
                columns[header] = pc.if_else(named, cells[role], "")
        rows = pa.table(columns, pa.schema([EVENTS.field(name) for name in columns]))

        content = [pc.list_value_length(columns[role]).fill_null(0) for role in RECIPIENTS if role in cells]
        content += [pc.binary_length(cells[role]) for role in cells if role in ("subject", "text")]
        sent = rows["sender"].is_valid().to_numpy()
        kept = sent & np.any([lengths.to_numpy() for lengths in content], axis=0)
        kept[list(faults)] = False
        for row in map(int, np.flatnonzero(~kept)):
            path = rows["path"][row].as_py()
            if row in faults:
                yield Skipped(path, "row whose people are unclear", _explained(*faults[row]))
            else:
                yield Skipped(
                    path, "row with no recipient and no text" if sent[row] else "row with no sender"
                )
        if kept.any():
            yield Events(rows.filter(kept))

    def _senders(self, cells: pa.Array, faults: Faults) -> pa.Array:
        return cells if _all_match(cells, _PLAIN) else _each(cells, self._people.sender, pa.string(), faults)

    def _recipients(self, cells: pa.Array, faults: Faults) -> pa.Array:
        if _all_match(cells, _PLAIN):
            return pa.ListArray.from_arrays(np.arange(len(cells) + 1, dtype=np.int32), cells)
        return _each(cells, self._people.recipients, pa.list_(pa.string()), faults)

    def _dates(self, batch: Batch) -> pa.Array:
        cells, kind = batch.cells["date"], EVENTS.field("date").type
        if "time" in batch.cells:
            cells = _with_times(cells, batch.cells["time"])
        for zone in (None, "UTC"):  # ISO 8601 throughout, without zones or with them
            with suppress(pa.ArrowInvalid):
                moments = pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.timestamp("ns", zone))
                return moments.cast(kind, safe=False)
        self._order = self._order or evident_order(pc.unique(cells).to_pylist())
        faults: Faults = {}
        dates = _each(cells, lambda cell: parse_date(cell, self._order), kind, faults)
        culprit = fault_of_column([fault for _, fault in faults.values()], len(dates) - dates.null_count)
        if self._is_first and culprit is not None:
            raise TagError(f"{self._file} {_first(dict([list(faults.items())[culprit]]), batch)}")
        if faults:
            self._remark("rows kept without a date", len(faults), _first(faults, batch))
        return dates

    def _remark(self, what: str, count: int, example: str) -> None:
        earlier, first = self.remarks.get(what, (0, example))
        self.remarks[what] = earlier + count, first


def _with_times(dates: pa.Array, times: pa.Array) -> pa.Array:
    """Spreadsheets show a day as its midnight, and a time of day on some day around 1900."""
    days = pc.replace_substring_regex(dates, _MIDNIGHT, "")
    clocks = pc.replace_substring_regex(times, r"^[\d/.-]{6,}[ T]", "")
    fit = pc.and_(
        pc.match_substring_regex(days, r"^[^:]{6,}$"), pc.match_substring_regex(clocks, r"^\d\d?:\d\d")
    )
    return pc.if_else(fit, pc.binary_join_element_wise(days, clocks, " "), dates)


def _each(cells: pa.Array, read: Callable[[str], object], kind: pa.DataType, faults: Faults) -> pa.Array:
    """What `read` makes of each cell. One that it refuses is null, and is added to `faults`."""
    coded = cells.dictionary_encode()
    results: list[object] = []
    refused = {}
    for cell in coded.dictionary.to_pylist():
        try:
            results.append(read(cell))
        except (BadPerson, BadDate) as fault:
            refused[len(results)] = cell, fault
            results.append(None)
    codes = coded.indices.to_numpy()
    faults.update({int(row): refused[codes[row]] for row in np.flatnonzero(np.isin(codes, list(refused)))})
    return pa.array(results, kind).take(coded.indices)


def _first(faults: Faults, batch: Batch) -> str:
    return f"line {batch.lines[min(faults)]}: {_explained(*faults[min(faults)])}"


def _explained(cell: str, fault: ValueError) -> str:
    return f"{cell[:60]!r} {fault}{_ORDER_ADVICE if isinstance(fault, AmbiguousDate) else ''}"


def _all_match(cells: pa.Array, pattern: str) -> bool:
    return pc.all(pc.match_substring_regex(cells, pattern)).as_py()
