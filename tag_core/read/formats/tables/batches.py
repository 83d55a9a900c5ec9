"""Rows of an edge table, many at a time, with a column of text for each role."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.delimited import BadRow, Record
from tag_core.read.formats.tables.columns import RECIPIENTS, Columns
from tag_core.read.formats.tables.settings import Role

BATCH_ROWS = 100_000
BATCH_CHARACTERS = 1 << 26


@dataclass(frozen=True)
class Batch:
    lines: Sequence[int]
    cells: dict[Role, pa.Array]  # strings, with no nulls
    bad_rows: list[BadRow] = field(default_factory=list)  # those that have cells are among the rows too
    columns: str = ""  # which are used and which are not, in words


def in_batches(rows: Iterable[Record], columns: Columns, described: str) -> Iterator[Batch]:
    text = columns.get("text", columns["to"])[0]
    remaining = iter(rows)
    while True:
        lines, batch, bad_rows, size = [], [], [], 0
        for row in islice(remaining, BATCH_ROWS):
            if isinstance(row, BadRow):
                bad_rows.append(row)
                if not row.cells:
                    continue
                row = row.line, row.cells
            lines.append(row[0])
            batch.append(tuple(row[1]))  # unlike lists, the garbage collector soon stops visiting these
            size += len(row[1][text])
            if size > BATCH_CHARACTERS:
                break
        if not lines and not bad_rows:
            return
        cells = {
            role: as_one([strings([row[n] for row in batch]) for n in positions])
            for role, positions in columns.items()
        }
        yield Batch(lines, cells, bad_rows, described)


def strings(cells: list[str]) -> pa.Array:
    try:
        return pa.array(cells, pa.string())
    except UnicodeEncodeError:  # JSON can spell half an emoji
        return pa.array([cell.encode(errors="replace") for cell in cells], pa.string())


def as_one(columns: list[pa.Array]) -> pa.Array:
    """The cells of several columns, one on each line."""
    if len(columns) == 1:
        return columns[0]
    return pc.utf8_trim(pc.binary_join_element_wise(*columns, "\n"), "\n")


def with_mails_joined(batch: Batch) -> Batch:
    """A message trace has a row for each recipient of a mail, or for each step of its delivery.

    Rows with the same Message-ID, sender, subject and text become one, which has all their recipients.
    """
    if "message_id" not in batch.cells:
        return batch
    keys = [
        batch.cells[role].to_pylist()
        for role in ("message_id", "sender", "subject", "text")
        if role in batch.cells
    ]
    mails: dict[object, list[int]] = {}
    for row, key in enumerate(zip(*keys, strict=True)):
        mails.setdefault(key if "@" in key[0] else row, []).append(
            row
        )  # other ids may start anew in each chat
    firsts = [rows[0] for rows in mails.values()]
    cells = {role: column.take(firsts) for role, column in batch.cells.items()}
    for role in cells.keys() & set(RECIPIENTS):
        people = batch.cells[role].to_pylist()
        cells[role] = strings(
            ["\n".join(dict.fromkeys(people[row] for row in rows)) for rows in mails.values()]
        )
    return replace(batch, lines=[batch.lines[row] for row in firsts], cells=cells)
