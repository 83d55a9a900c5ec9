"""The user's logs, such as decisions and marks: CSV files to which rows are only ever added.

Rows arrive whole or not at all, since the longer file is written beside the old one, flushed to disk, and
then put in its place. Each row is one line, so git's `merge=union` joins two people's copies of a log.
"""

import codecs
import fcntl
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tag_core.base.delimited import Header
from tag_core.base.errors import TagError
from tag_core.base.sheets import for_excel, load_sheet, sheet_lines
from tag_core.base.store import replacing
from tag_core.base.workbooks import is_workbook

Cells = Mapping[str, object]


def append_rows(path: Path, rows: Sequence[Cells], required: Sequence[str]) -> None:
    """Add all of these rows or none. `required` names the columns by which the file's header is known."""
    with appending(path, required) as added:
        added.extend(rows)


@contextmanager
def appending(path: Path, required: Sequence[str]) -> Iterator[list[Cells]]:
    """Yield a list for new rows, which are added if the block ends without an error.

    Other writers wait meanwhile, so what the block reads from the file is still true when its rows arrive.
    """
    target = path.resolve()  # a link stays a link
    try:
        with _locked(target):
            with target.open("rb") as file:
                if is_workbook(file.read(4)):
                    raise TagError(f"{path} is a workbook, to which TAG adds no rows: save it as CSV")
            rows: list[Cells] = []
            yield rows
            if rows:
                _replace(target, _longer(*load_sheet(path, required), rows))
    except OSError as error:
        raise TagError(f"{path} cannot be written ({error.strerror}): nothing was recorded") from None


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    while True:
        with path.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):  # else another writer replaced it
                yield
                return


def _longer(header: Header | None, lines: list[str], rows: list[Cells]) -> str:
    """The text with the rows added, in the file's own separator, column order and line ends."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    if header is None:
        header, lines = Header(1, ",", columns), [",".join(columns) + "\n"]
    heading = lines[header.line - 1].rstrip("\r\n")
    end = lines[header.line - 1].removeprefix(heading) or "\n"
    missing = [name for name in columns if name not in header.names]
    lines[header.line - 1] = header.separator.join([heading, *missing]) + end
    if not lines[-1].endswith(("\n", "\r")):
        lines[-1] += end
    cells = ([_in_one_line(row.get(name)) for name in header.names + missing] for row in rows)
    return "".join(lines + [line.removesuffix("\n") + end for line in sheet_lines(cells, header.separator)])


def _in_one_line(cell: object) -> object:
    return " ".join(cell.splitlines()) if isinstance(cell, str) else cell


def _replace(path: Path, text: str) -> None:
    with path.open("rb") as file:
        marked = file.read(3) == codecs.BOM_UTF8
    with replacing(path) as scratch, scratch.open("wb") as file:
        shutil.copymode(path, scratch)
        file.write(for_excel("\ufeff" * marked + text))
        file.flush()
        os.fsync(file.fileno())
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # so that the new name outlasts a power cut too
    finally:
        os.close(folder)
