"""The cells of an Excel or OpenDocument workbook, as text."""

import csv
import io
from datetime import timedelta
from types import SimpleNamespace

from tag_core.base.errors import TagError
from tag_core.base.guarded import Limits, Stopped, guarded

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_BYTES = 256 << 20
_LIMITS = Limits(seconds=120, memory_mb=4096)


def is_workbook(head: bytes) -> bool:
    """Whether a file that is meant to be a table starts as a workbook does, and not as text."""
    return head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(content: bytes, file: object) -> dict[str, list[str]]:
    """The rows of each sheet as lines of CSV, one for each row.

    It is opened in a process of its own, since one cell far out in a sheet can ask for any amount of memory.
    """
    try:
        if len(content) <= MAX_BYTES:
            return guarded(_LIMITS, _as_lines, content)
    except ValueError as error:
        raise TagError(f"{file} cannot be read as a workbook ({error}): save the sheet as CSV") from None
    except Stopped:
        pass
    raise TagError(f"{file} is too large or too damaged to open as a workbook: save the sheet as CSV")


def _as_lines(content: bytes) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = {}
    for name, rows in sheets_of(content).items():
        csv.writer(SimpleNamespace(write=lines.setdefault(name, []).append)).writerows(rows)
    return lines


def sheets_of(content: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet, by its name. A formula gives the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return {
                name: [
                    list(map(_text, row))
                    for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                ]
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise ValueError(str(error)) from None


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}" if abs(value) < 1e15 else f"{value:.14E}"  # a workbook keeps only 15 digits
    if isinstance(value, timedelta):
        value = timedelta(seconds=round(value.total_seconds()))
    return str(value)
