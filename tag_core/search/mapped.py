"""Arrow files that are mapped into memory, so opening one reads nothing and any row is quick to reach."""

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from tag_core.base.store import reading

_READING = pa.ipc.IpcReadOptions(use_threads=False)


def write_mapped(path: Path, table: pa.Table) -> None:
    with pa.ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table)


def read_mapped(path: Path) -> pa.Table:
    with reading(path):
        return pa.ipc.open_file(pa.memory_map(str(path)), options=_READING).read_all()


def write_rows(path: Path, schema: pa.Schema, tables: Iterable[pa.Table], block: int) -> None:
    """Store rows compressed in blocks of `block` rows, for a RowFile."""
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_file(str(path), schema.with_metadata({"block": str(block)}), options=options) as writer:
        left = schema.empty_table()
        for table in tables:
            left = pa.concat_tables([left, table.cast(schema)])
            whole = len(left) - len(left) % block
            for start in range(0, whole, block):
                writer.write_table(left.slice(start, block).combine_chunks())
            left = left.slice(whole)
        if len(left):
            writer.write_table(left.combine_chunks())


class RowFile:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        with reading(path):
            self._file = pa.ipc.open_file(pa.memory_map(str(path)), options=_READING)
            self._block = int(self._file.schema.metadata[b"block"])

    def take(self, rows: Sequence[int]) -> list[dict[str, Any]]:
        found, held, batch = {}, None, None
        with self._lock, reading(self._path):
            for row in sorted(set(rows)):
                block, place = divmod(row, self._block)
                if batch is None or block != held:
                    held, batch = block, self._file.get_batch(block)
                (found[row],) = batch.slice(place, 1).to_pylist()
        return [found[row] for row in rows]
