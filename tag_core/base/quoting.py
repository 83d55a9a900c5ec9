"""Lines as rows of cells. A stray quote is kept from swallowing the rows below it."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tag_core.base.decoding import MAX_LINE
from tag_core.base.errors import TagError

_ADVICE = "a quote inside a quoted cell is written twice"
_SPARE_LINES = 1_000_000  # that may be read again, beyond the length of the file so far
_SHAPES = re.compile(r"(?P<address>.*\w@\w)|(?P<number>\W*\d[\d\WTZ]*\Z)|(?P<words>.)")

csv.field_size_limit(MAX_LINE)


@dataclass(frozen=True)
class Marks:
    separator: str
    quote: str = '"'

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(
            lines, delimiter=self.separator, quotechar=self.quote, skipinitialspace=True, strict=strict
        )

    def split(self, *lines: str) -> list[str]:
        """The cells of one row, whatever its quotes are like."""
        try:
            return next(self.reader(lines), [])
        except csv.Error:
            return []


def split_rows(
    lines: Iterable[str], marks: Marks, width: int, start: int, file: object
) -> Iterator[tuple[int, list[str], str]]:
    """Each row's first line, counted from `start`, its cells, and advice if it has a stray quote."""
    source, line, repeated = iter(lines), start, 0
    again: deque[str] = deque()
    held: list[str] = []  # the lines of the row that is being read

    def draw() -> str | None:
        if (text := again.popleft() if again else next(source, None)) is not None:
            held.append(text)
        return text

    reader = marks.reader(iter(draw, None), strict=True)
    while True:
        try:
            cells, broken = next(reader), False
        except StopIteration:
            return
        except csv.Error:
            reader = marks.reader(iter(draw, None), strict=True)
            cells, broken = marks.split(*held), True
        advice = _ADVICE if broken else ""
        if len(held) > 1 and _swallows_rows(held, marks, width, broken):
            advice = f"it would take in the rows down to line {line + len(held) - 1}, so remove or close it"
            if (repeated := repeated + len(held)) > line + _SPARE_LINES and again:
                raise TagError(f"{file} has too many stray double quotes, as on line {line}: {_ADVICE}")
            again.extendleft(reversed(held[1:]))
            del held[1:]
            cells = _taken_literally(held[0], marks)
        elif broken and len(held) > 1:
            advice = f"the row was taken to end on line {line + len(held) - 1}, and {_ADVICE}"
        yield line, cells, advice
        line += len(held)
        held.clear()


def _taken_literally(line: str, marks: Marks) -> list[str]:
    """The cells of a line whose last quoted cell never closes, as if its quote were a letter."""
    *closed, open_cell = marks.split(line.rstrip("\r\n")) or [""]
    return closed + (open_cell or " ").split(marks.separator)


def _swallows_rows(held: list[str], marks: Marks, width: int, broken: bool) -> bool:
    """Whether the later lines of a row look like rows of their own: cell by cell, like the first line.

    Where the quotes break the rules anyway, one such line is enough.
    """
    opened = len(marks.split(held[0])) - 1
    first = [_shape(cell) for cell in _taken_literally(held[0], marks)]
    if len(first) < width or (not broken and first[opened] == "address"):  # a list of recipients
        return False
    first[opened : len(first) - width + opened + 1] = [None]  # the open cell may hold separators

    gap = marks.separator + " "

    def is_row(line: str) -> bool:
        if gap in line and gap not in held[0] and not {"address", "number"} & set(first):
            return False  # prose, which has a space after each comma
        cells = marks.split(line)
        pairs = [pair for pair in zip(first, map(_shape, cells), strict=False) if None not in pair]
        telling = len(pairs) > 1 or ("words", "words") not in pairs
        return len(cells) == width and bool(pairs) and telling and all(own == other for own, other in pairs)

    later = [line for line in held[1:] if line.strip()]
    return bool(later) and (any if broken else all)(map(is_row, later))


def _shape(cell: str) -> str | None:
    found = _SHAPES.match(cell.strip()[:200])
    return found.lastgroup if found else None
