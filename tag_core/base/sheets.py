"""CSV and TSV tables, read as people and spreadsheets save them and written so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tag_core.base.errors import TagError
from tag_core.base.store import replacing

SEPARATORS = ",;\t|"
HEADER_LINES = 50  # the header is looked for this far down
MAX_CELL = 64 * 2**20  # characters

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_TOTALS = {"total", "totals", "grand total", "sum"}

csv.field_size_limit(MAX_CELL)


def column_name(cell: str) -> str:
    """A heading without its case and punctuation: ` Sent-Date ` is `sent_date`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", cell).casefold()))


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]  # as `column_name` gives them


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell, trimmed. It is empty if the table has no such column."""
        return self.cells.get(column, "")


def find_header(lines: Sequence[str], fits: Callable[[list[str]], bool]) -> Header | None:
    """The first line which, split at some separator, gives column names that `fits` accepts."""
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            names = [column_name(cell) for cell in split_line(line, separator)]
            if fits(names):
                return Header(number, separator, names)
    return None


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def records(lines: Iterable[str], header: Header, file: object) -> Iterator[tuple[int, list[str]]]:
    """The line number and trimmed cells of each data row, given the lines that follow the header."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    width, end = len(header.names), header.line
    while not header.names[width - 1]:
        width -= 1
    try:
        for raw in reader:
            line, end = end + 1, header.line + reader.line_num
            cells = [cell.strip() for cell in raw]
            if not "".join(cells).strip("-") or (cells[0].startswith(("#", "```")) and not any(cells[1:])):
                continue  # blank, a rule under the header, or a comment
            if any(cells[len(header.names) :]):
                raise TagError(
                    f"{file} line {line} has more cells than the header's {width}: "
                    f"put double quotes around a cell that holds {header.separator!r}"
                )
            if cells[0].casefold().rstrip(":") in _TOTALS:
                raise TagError(f"{file} line {line} is a row of totals: delete it")
            if cells[0][:1].casefold() == header.names[0][:1] and _repeats(cells, header):
                continue
            yield line, cells + [""] * (len(header.names) - len(cells))
    except csv.Error as error:
        raise TagError(
            f"{file} line {end + 1} has a stray double quote, or a cell over {MAX_CELL:,} characters "
            f"({error}): a quote inside a quoted cell is written twice"
        ) from None


def _repeats(cells: list[str], header: Header) -> bool:
    return all(column_name(cell) == name for cell, name in zip(cells, header.names, strict=False))


@contextmanager
def utf8_only(file: object) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise TagError(f'{file} is not UTF-8 text: save it as "CSV UTF-8"') from None


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `write_sheet` puts before what looks like a formula."""
    return cell[1:].strip() if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_sheet(
    path: Path, required: Sequence[str], is_data: Callable[[Row], bool] | None = None
) -> list[Row]:
    """The rows of a small table that has the `required` columns. An empty file has no rows.

    Lines above the header are passed over as a title, unless `is_data` says that one is a row.
    """
    header, lines = _load(path, required)
    if header is None:
        return []

    def row(line: int, cells: list[str]) -> Row:
        named = zip(header.names, cells, strict=False)
        return Row(line, {name: unguarded(cell.strip()) for name, cell in named})

    for number, line in enumerate(lines[: header.line - 1], 1):
        if is_data and is_data(row(number, split_line(line, header.separator))):
            raise TagError(f"{path} line {number} is above the header on line {header.line}: move it below")
    return [row(*record) for record in records(islice(lines, header.line, None), header, path)]


def _load(path: Path, required: Sequence[str]) -> tuple[Header | None, list[str]]:
    try:
        with utf8_only(path), path.open(encoding="utf-8-sig", newline="") as file:
            lines = list(file)
    except OSError as error:
        raise TagError(f"{path} cannot be read: {error.strerror}") from None
    if not any(map(str.strip, lines)):
        return None, lines
    header = find_header(lines, set(required).issubset)
    if header is None:
        first = next(filter(None, map(str.strip, lines)))
        raise TagError(f"{path} needs a header row `{','.join(required)}`, but begins {first[:60]!r}")
    for name in required:
        if header.names.count(name) > 1:
            raise TagError(f"{path} line {header.line} has two columns named {name}: rename one")
    return header, lines


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV file. Numbers stay numbers, None and NaN are empty, and no text becomes a formula."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_lines(chain([columns], rows), ","))


def append_row(path: Path, cells: Mapping[str, object]) -> None:
    """Add a row in the separator and column order that the file has now. A new file gets a header."""
    header, lines = _load(path, list(cells)) if path.exists() else (None, [])
    if header is None:
        write_sheet(path, list(cells), [cells.values()])
        return
    (added,) = _lines([[cells.get(name) for name in header.names]], header.separator)
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(added if lines[-1].endswith(("\n", "\r")) else "\n" + added)


def _lines(rows: Iterable[Iterable[object]], separator: str) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)  # its default line end makes it quote both \r and \n
    for row in rows:
        writer.writerow(map(_guarded, row))
        yield buffer.getvalue().removesuffix("\r\n") + "\n"
        buffer.seek(0)
        buffer.truncate()


def _guarded(value: object) -> object:
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) else value
    return None if value != value else value  # only NaN differs from itself
