"""A parsed table that stays on disk, so that memory holds only the columns and rows in use."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.store import open_table, read_table
from tag_core.base.workers import drawn_ahead

BATCH_ROWS = 1 << 15


@dataclass(frozen=True)
class StoredColumns:
    """It stands in for an Arrow table, and reads a column each time that it is asked for."""

    path: Path

    def __getitem__(self, name: str) -> pa.ChunkedArray:
        return read_table(self.path, [name])[name]


Columns: TypeAlias = pa.Table | StoredColumns


def batches(table: Columns, names: list[str]) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Some columns of a table, a stretch of rows at a time, each with the number of its first row."""

    def read() -> Iterator[pa.RecordBatch]:
        if isinstance(table, pa.Table):
            yield from table.select(names).to_batches(BATCH_ROWS)
        else:
            with open_table(table.path) as file:
                yield from file.iter_batches(BATCH_ROWS, columns=names, use_threads=False)

    start = 0
    for batch in drawn_ahead(read()):
        yield start, batch
        start += len(batch)


def encoded(pieces: Iterable[pa.Array]) -> pa.DictionaryArray:
    """Texts that come in pieces, as numbers into one list of the distinct ones."""
    parts = [piece.cast(pa.large_string()).dictionary_encode() for piece in pieces]
    return pa.chunked_array(parts, pa.dictionary(pa.int32(), pa.large_string())).combine_chunks()


def places(texts: pa.DictionaryArray, known: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The place of each text in `known`, or -1."""
    return pc.index_in(texts.dictionary, known).take(texts.indices).fill_null(-1).to_numpy()


def column_of(table: Columns, name: str) -> pa.DictionaryArray:
    return encoded(batch[name] for _, batch in batches(table, [name]))


def matching(values: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(values, pattern).fill_null(False))
