"""Bare edge lists: two people on each line, no header, and comments after # or %."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tag_core.base.delimited import SEPARATORS, BadRow, Record
from tag_core.base.quoting import Marks

_NUMBER = re.compile(r"[+-]?[\d.]+(?:[eE][+-]\d+)?")
_COMMENT = ("#", "%", "```")


def is_edge_list(lines: Sequence[str]) -> bool:
    """Whether the lines are pairs, of which the first is no header: ids, addresses, or names that recur."""
    rows = [_cells(line, _separator(line)) for line in lines if _is_row(line)]
    if rows and len(rows[0]) > 1 and all(map(_NUMBER.fullmatch, rows[0])):
        return True  # so that further columns are refused as such
    if not rows or len(rows[0]) != 2:
        return False
    kinds = {"number" if _NUMBER.fullmatch(cell) else "@" if "@" in cell else "name" for cell in rows[0]}
    if kinds == {"name"}:
        return any(cell in row for row in rows[1:] if row != rows[0] for cell in rows[0])
    return len(kinds) == 1


def pairs(lines: Iterable[str]) -> Iterator[Record]:
    """Each line's number and its two people."""
    separator, first = None, True
    for number, line in enumerate(lines, 1):
        if not _is_row(line):
            continue
        if first:
            separator, first = _separator(line), False
        cells = _cells(line, separator)
        if len(cells) != 2 and (cells := _cells(line, _separator(line))) and len(cells) != 2:
            advice = "a table with more columns needs a header row, such as `from,to,date`"
            yield BadRow(number, "is not a pair", advice)
        elif cells:
            yield number, cells


def _is_row(line: str) -> bool:
    start = line.lstrip()
    return bool(start) and not start.startswith(_COMMENT)


def _separator(line: str) -> str | None:
    return next((separator for separator in sorted(SEPARATORS) if separator in line.strip()), None)


def _cells(line: str, separator: str | None) -> list[str]:
    if " #" in line or "\t#" in line:
        line = re.split(r"\s#", line)[0]
    cells = Marks(separator or " ").split(line.strip()) if '"' in line else line.split(separator)
    return list(filter(None, map(str.strip, cells)))
