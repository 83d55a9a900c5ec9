"""The stored form of embeddings: one row per text, under the text's hash and without the text."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import DamagedFile, TagError
from tag_core.base.store import open_table, read_table, table_writer

VECTORS = pa.schema(
    [
        ("key", pa.binary(16)),
        ("vector", pa.binary()),  # little-endian float16, unit length
        ("cut", pa.bool_()),  # the text ran past the token limit
        ("seconds", pa.float32()),  # its share of the time that embedding took, wherever that was
    ]
)
_TIMELESS = VECTORS.remove(VECTORS.get_field_index("seconds"))
_SECONDS = pa.schema([VECTORS.field("seconds")])


@dataclass(frozen=True)
class Encoded:
    vectors: np.ndarray  # one unit-length row per text
    cut: np.ndarray  # whether the text ran past the token limit


def text_keys(texts: Iterable[str]) -> np.ndarray:
    digests = b"".join(hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts)
    return np.frombuffer(digests, "S16")


def stored_keys(table: pa.Table) -> np.ndarray:
    return np.frombuffer(b"".join(table["key"].to_pylist()), "S16")


def vector_table(keys: np.ndarray, encoded: Encoded, seconds: float) -> pa.Table:
    columns = [
        pa.FixedSizeBinaryArray.from_buffers(pa.binary(16), len(keys), [None, pa.py_buffer(keys.tobytes())]),
        [row.tobytes() for row in encoded.vectors.astype("<f2")],
        encoded.cut,
        np.full(len(keys), seconds / len(keys), np.float32),
    ]
    return pa.table(columns, schema=VECTORS)


def matrix(table: pa.Table) -> np.ndarray:
    """The vectors of a table that has at least one, as float32 rows."""
    return _halves(table).astype(np.float32)


def _halves(table: pa.Table) -> np.ndarray:
    vectors = table["vector"].combine_chunks()
    start, end = np.frombuffer(vectors.buffers()[1], np.int32)[
        [vectors.offset, vectors.offset + len(vectors)]
    ]
    return np.frombuffer(vectors.buffers()[2][start:end], "<f2").reshape(len(vectors), -1)


def is_whole(table: pa.Table, columns: list[str]) -> bool:
    """Whether these columns of VECTORS are as they should be. Parquet's checksums cover no header."""
    if table.schema != pa.schema(map(VECTORS.field, columns)) or any(c.null_count for c in table.columns):
        return False
    return "vector" not in columns or len(pc.unique(pc.binary_length(table["vector"]))) == 1


def seconds_file(embeddings: Path) -> Path:
    return embeddings.with_suffix(".seconds.parquet")


@contextmanager
def vector_writer(path: Path, notes: Mapping[str, str]) -> Iterator[Callable[[pa.Table], None]]:
    """Streams rows of VECTORS. The times go to a file beside `path`, which so depends on no clock."""
    with (
        table_writer(path, _TIMELESS, notes) as vectors,
        table_writer(seconds_file(path), _SECONDS) as seconds,
    ):

        def write(rows: pa.Table) -> None:
            vectors.write_table(rows.select(_TIMELESS.names).combine_chunks())
            seconds.write_table(rows.select(_SECONDS.names))

        yield write


def vector_blocks(path: Path) -> Iterator[np.ndarray]:
    """All the vectors of a file in order, a few thousand rows at a time."""
    return map(matrix, _groups(path, ["vector"]))


def stored_blocks(path: Path) -> Iterator[np.ndarray]:
    """As `vector_blocks`, but left as float16, which takes half the room and no time to convert."""
    return map(_halves, _groups(path, ["vector"]))


def with_seconds(path: Path, seconds: Path | None) -> Iterator[pa.Table]:
    """The rows of an embeddings file as VECTORS. A time that is not known is NaN."""
    times, start = _seconds(path, seconds), 0
    for rows in _groups(path, _TIMELESS.names):
        yield pa.table([*rows.columns, times[start : start + len(rows)]], schema=VECTORS)
        start += len(rows)


def embedding_cost(path: Path) -> dict[str, float]:
    """What these vectors took to make, on whichever machines made them."""
    cut = read_table(path, ["cut"])["cut"].to_numpy()
    if not len(cut):
        return {"texts": 0}
    cost = {
        "texts": len(cut),
        "dimensions": next(vector_blocks(path)).shape[1],
        "share_cut_at_token_limit": round(float(cut.mean()), 4),
    }
    if (seconds := float(_seconds(path, seconds_file(path)).sum(dtype=np.float64))) > 0:
        cost |= {"embed_seconds": round(seconds, 2), "texts_per_second": round(len(cut) / seconds, 1)}
    return cost


def _groups(path: Path, columns: list[str]) -> Iterator[pa.Table]:
    with open_table(path) as file:
        left = file.metadata.num_rows
        for group in range(file.num_row_groups):
            if (table := file.read_row_group(group, columns).replace_schema_metadata()).num_rows:
                if not is_whole(table, columns):
                    raise DamagedFile(path, "its columns are not those of embeddings")
                left -= table.num_rows
                yield table
    if left:
        raise DamagedFile(path, "rows are missing")


def _seconds(embeddings: Path, seconds: Path | None) -> np.ndarray:
    """Each row's time, or NaN if the file of times is missing or belongs to other embeddings."""
    with open_table(embeddings) as file:
        count = file.metadata.num_rows
    with suppress(TagError):
        if seconds and is_whole(table := read_table(seconds), _SECONDS.names) and len(table) == count:
            return table["seconds"].to_numpy()
    return np.full(count, np.nan, np.float32)
