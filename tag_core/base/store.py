"""Versioned Parquet and JSON files, which appear whole or not at all."""

import json
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from tag_core.base.errors import DamagedFile, DiskFull, TagError, lack_of_room

FORMAT_VERSION = 2
_READABLE = ("1", "2")  # format 2 only added columns and files
_VERSION_KEY = "tag_format"
FORMAT_NOTE = {_VERSION_KEY: str(FORMAT_VERSION)}

Columns = Sequence[str] | None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends without an error."""
    scratch = path.with_name(f".{path.name}.{threading.get_native_id()}.{os.getpid()}.partial")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        _sweep(path.parent.absolute(), ".*.partial")
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder, under TMPDIR by default. If the process is killed, the next one removes it."""
    try:
        parent = parent or Path(tempfile.gettempdir())
    except FileNotFoundError:
        raise DiskFull("no temporary folder can be written to: free some space, or set TMPDIR") from None
    _sweep(parent.absolute(), ".tag-*.partial")
    with _writing(parent), tempfile.TemporaryDirectory(f".{os.getpid()}.partial", ".tag-", parent) as folder:
        yield Path(folder)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there. Of a link, only the link goes."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


class StoredTable(pq.ParquetFile):
    """A Parquet file whose damage is reported by name, in whichever way it is read."""

    def __init__(self, path: Path, metadata: pq.FileMetaData | None = None) -> None:
        self.path = path
        with reading(path):
            # Arrow takes any name as bytes. With pre_buffer, reading in batches would hold the whole file.
            file = pa.OSFile(os.fsencode(path))
            super().__init__(file, metadata=metadata, page_checksum_verification=True, pre_buffer=False)
            self._names = set(self.schema_arrow.names)

    def close(self, force: bool = True) -> None:
        super().close(force)

    def read(self, columns: Columns = None, *arguments: Any, **options: Any) -> pa.Table:
        with self._reading(columns):
            return super().read(columns, *arguments, **options)

    def read_row_group(self, group: int, columns: Columns = None, **options: Any) -> pa.Table:
        with self._reading(columns):
            return super().read_row_group(group, columns, **options)

    def iter_batches(self, *arguments: Any, **options: Any) -> Iterator[pa.RecordBatch]:
        with self._reading(options.get("columns")):
            yield from super().iter_batches(*arguments, **options)

    @contextmanager
    def _reading(self, columns: Columns) -> Iterator[None]:
        """Arrow would silently leave out a column that an older format lacks."""
        lacking = {name.partition(".")[0] for name in columns or ()} - self._names
        if lacking and _notes(self).get(_VERSION_KEY) != str(FORMAT_VERSION):
            raise TagError(f"{self.path} was made by an older TAG: run `dvc repro`")
        with reading(self.path):
            yield


@contextmanager
def table_writer(
    path: Path, schema: pa.Schema, notes: Mapping[str, str] | None = None
) -> Iterator[pq.ParquetWriter]:
    """Stream row groups into `path`. `notes` come back from `read_notes`."""
    stamped = schema.with_metadata({**(notes or {}), **FORMAT_NOTE})
    with (
        replacing(path) as scratch,
        pa.OSFile(os.fsencode(scratch), "wb") as file,
        pq.ParquetWriter(file, stamped, compression="zstd", write_page_checksum=True) as writer,
    ):
        yield writer


def write_table(path: Path, table: pa.Table, notes: Mapping[str, str] | None = None) -> None:
    with table_writer(path, table.schema, notes) as writer:
        writer.write_table(table)


def open_table(path: Path) -> StoredTable:
    """Open a stored table, to read it by columns, row groups or batches."""
    file = StoredTable(path)
    _check_version(path, _notes(file).get(_VERSION_KEY))
    return file


def read_table(path: Path, columns: Columns = None) -> pa.Table:
    with open_table(path) as file:
        return file.read(columns)


def read_notes(path: Path) -> dict[str, str]:
    with open_table(path) as file:
        return _notes(file)


def is_outdated(path: Path) -> bool:
    """Whether an older TAG wrote this table."""
    return read_notes(path)[_VERSION_KEY] != str(FORMAT_VERSION)


def write_json(path: Path, record: Mapping[str, Any]) -> None:
    with replacing(path) as scratch:
        text = json.dumps({_VERSION_KEY: FORMAT_VERSION, **record}, indent=2, allow_nan=False)
        scratch.write_text(text + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    with reading(path):
        record = json.loads(path.read_bytes())
    _check_version(path, record.pop(_VERSION_KEY, None))
    return record


def _notes(file: StoredTable) -> dict[str, str]:
    with reading(file.path):
        return {key.decode(): value.decode() for key, value in (file.schema_arrow.metadata or {}).items()}


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise TagError(f"{path} does not exist yet: run `dvc repro`") from None
    except (OSError, ValueError, pa.ArrowException) as error:
        if getattr(error, "errno", None) or isinstance(error, MemoryError | UnicodeEncodeError):
            raise TagError(f"{path} cannot be read ({error})") from None  # which is not the file's fault
        raise DamagedFile(path, str(error).strip()) from None


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not isinstance(error, TagError) and (words := lack_of_room(error)):
            raise DiskFull(f"cannot write {path} ({words}): free some space and run this again") from None
        raise


@cache
def _sweep(folder: Path, pattern: str) -> None:
    """Remove the scratch files of processes that were killed, since they may hold mail."""
    for path in folder.glob(pattern):
        if writer := re.search(r"\.([0-9]{1,9})\.partial$", path.name):
            with suppress(OSError):
                try:
                    os.kill(int(writer[1]), 0)
                except ProcessLookupError:
                    remove(path)


def _check_version(path: Path, version: object) -> None:
    if version is None:
        raise DamagedFile(path, "it has no format version")
    if str(version) not in _READABLE:
        raise TagError(
            f"{path} has format {version}, which is newer than this TAG reads: install a newer TAG"
        )
