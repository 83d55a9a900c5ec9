"""Small tables, read as people and spreadsheets save them, and CSV written so that text stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tag_core.base.decoding import decoded_lines
from tag_core.base.delimited import BadRow, Header, find_header, records
from tag_core.base.errors import TagError
from tag_core.base.store import replacing
from tag_core.base.workbooks import is_workbook, read_workbook

_FORMULA = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell, trimmed. It is empty if the table has no such column."""
        return self.cells.get(column, "")


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `write_sheet` puts before what looks like a formula."""
    return cell[1:].strip() if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_sheet(
    path: Path, required: Sequence[str], is_data: Callable[[Row], bool] | None = None
) -> list[Row]:
    """The rows of a small table that has the `required` columns. An empty file has no rows.

    Lines above the header are passed over as a title, unless `is_data` says that one is a row.
    """
    header, lines = load_sheet(path, required)
    if header is None:
        return []

    def row(line: int, cells: list[str]) -> Row:
        named = zip(header.names, cells, strict=False)
        return Row(line, {name: unguarded(cell.strip()) for name, cell in named})

    for number, line in enumerate(lines[: header.line - 1], 1):
        if is_data and is_data(row(number, header.marks.split(line))):
            raise TagError(f"{path} line {number} is above the header on line {header.line}: move it below")
    rows = []
    for record in records(islice(lines, header.line, None), header, path):
        if isinstance(record, BadRow):
            raise record.error(path)
        rows.append(row(*record))
    return rows


def load_sheet(path: Path, required: Sequence[str]) -> tuple[Header | None, list[str]]:
    """The header and lines of a table, or of the one sheet in a workbook that has such a header."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise TagError(f"{path} cannot be read: {error.strerror}") from None
    sheets = (
        read_workbook(content, path)
        if is_workbook(content)
        else {"": list(decoded_lines(io.BytesIO(content), path))}
    )
    first = next((line.strip() for lines in sheets.values() for line in lines if line.strip()), None)
    if first is None:
        return None, []
    found = {name: header for name in sheets if (header := find_header(sheets[name], set(required).issubset))}
    if not found:
        raise TagError(f"{path} needs a header row `{','.join(required)}`, but begins {first[:60]!r}")
    if len(found) > 1:
        raise TagError(f"{path} has the same columns on the sheets {' and '.join(found)}: keep one of them")
    ((sheet, header),) = found.items()
    for name in required:
        if header.names.count(name) > 1:
            raise TagError(f"{path} line {header.line} has two columns named {name}: rename one")
    return header, sheets[sheet]


def as_csv(path: Path, required: Sequence[str]) -> bytes:
    """The bytes of a table as they are, or of a workbook's sheet as CSV."""
    content = path.read_bytes()
    return for_excel("".join(load_sheet(path, required)[1])) if is_workbook(content) else content


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV file. Numbers stay numbers, None and NaN are empty, and no text becomes a formula."""
    with replacing(path) as scratch:
        scratch.write_bytes(for_excel("".join(sheet_lines(chain([columns], rows)))))


def for_excel(text: str) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs to show anything beyond ASCII rightly."""
    return text.encode() if text.isascii() else text.removeprefix("\ufeff").encode("utf-8-sig", "replace")


def sheet_lines(rows: Iterable[Iterable[object]], separator: str = ",") -> Iterator[str]:
    """The lines that `write_sheet` writes, for standard output or a log."""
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
