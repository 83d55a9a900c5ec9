"""Lines of CSV and its relatives as a header and rows. A bad row never costs the others."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tag_core.base.errors import TagError
from tag_core.base.quoting import Marks, split_rows

SEPARATORS = ",;\t|"
HEADER_LINES = 50  # the header is looked for this far down

CONCORDANCE = re.compile(r"(.)[^\x14¶]*\1([\x14¶])\1")  # þFROMþ¶þTOþ, where ¶ is mostly control character 20
_TOTALS = {"total", "totals", "grand total", "sum"}


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]  # as `column_name` gives them
    quote: str = '"'

    @property
    def marks(self) -> Marks:
        return Marks(self.separator, self.quote)


@dataclass(frozen=True)
class BadRow:
    line: int
    fault: str  # completes the sentence "line 7 ..."
    advice: str
    cells: list[str] | None = None  # what it holds, if that is plain in spite of the fault

    def error(self, file: object) -> TagError:
        return TagError(f"{file} line {self.line} {self.fault}: {self.advice}")


Record = tuple[int, list[str]] | BadRow  # a row's first line and its cells


def column_name(cell: str) -> str:
    """A heading without its case and punctuation: ` Sent-Date ` is `sent_date`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", cell).casefold()))


def find_header(lines: Sequence[str], fits: Callable[[list[str]], bool]) -> Header | None:
    """The first line which, split at some separator, gives column names that `fits` accepts."""
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        marks = [(separator, '"') for separator in sorted(SEPARATORS, key=line.count, reverse=True)]
        if concordance := CONCORDANCE.match(line):
            marks = [(concordance[2], concordance[1])]
        for separator, quote in marks:
            if fits(names := [column_name(cell) for cell in Marks(separator, quote).split(line)]):
                return Header(number, separator, names, quote)
    return None


def records(lines: Iterable[str], header: Header, file: object) -> Iterator[Record]:
    """Each data row with its cells trimmed, given the lines that follow the header."""
    width, is_concordance = len(header.names), header.separator not in SEPARATORS + " "
    for line, raw, quote_advice in split_rows(lines, header.marks, width, header.line + 1, file):
        cells = [cell.strip() for cell in raw]
        if is_concordance:  # which writes a line break as ®
            cells = [cell.replace("®", "\n").strip() for cell in cells]
        if quote_advice:
            fits = len(cells) >= width and not any(cells[width:])
            yield BadRow(line, "has a stray double quote", quote_advice, cells if fits else None)
        elif not "".join(cells).strip("-") or (cells[0].startswith(("#", "```")) and not any(cells[1:])):
            continue  # blank, a rule under the header, or a comment
        elif any(cells[width:]):
            advice = f"put double quotes around a cell that holds {header.separator!r}"
            yield BadRow(line, "has more cells than the header", advice)
        elif cells[0].casefold().rstrip(":") in _TOTALS:
            yield BadRow(line, "is a row of totals", "delete it")
        elif cells[0][:1].casefold() not in (header.names[0][:1], "\ufeff") or not _repeats(cells, header):
            yield line, cells + [""] * (width - len(cells))


def _repeats(cells: list[str], header: Header) -> bool:
    return all(column_name(cell) == name for cell, name in zip(cells, header.names, strict=False))
