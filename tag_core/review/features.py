"""The TF-IDF weights of every message's terms, stored beside the index and mapped into memory."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from tag_core.base.errors import TagError
from tag_core.base.store import open_table, replacing, scratch_folder
from tag_core.base.workers import Result, Shard, map_shards, worker_count
from tag_core.review.terms import MAX_CHARACTERS, SHARES, context_counts, width_for, word_counts
from tag_core.search.index import MailIndex
from tag_core.search.mapped import read_mapped, write_mapped
from tag_core.search.messages import Message

_TERMS, _RARITY = "review_terms.arrow", "review_rarity.arrow"
_BATCH = 4096  # messages
_MOST_THREADS = 3
_MOST_ATTACHMENTS = 10  # whose text counts, for each message
_IDF_POWER = 0.8
_FEW = 6  # a term that fewer messages hold counts for less
_PIVOT = 40  # added to the squares of a text's weights, so that one word does not speak for a short message
_SCHEMA = pa.schema(
    [
        ("columns", pa.list_(pa.int32())),
        ("weights", pa.list_(pa.float32())),
        ("own_words", pa.int32()),  # how many the sender wrote, with the subject
        ("all_words", pa.int32()),
    ]
)


class _Threads(ThreadPoolExecutor):
    """An engine for `map_shards`. Arrow and NumPy do most of the work, and let other threads run."""

    def slots(self) -> int:
        return min(worker_count(), _MOST_THREADS)

    def start(self, function: Callable[[Shard], Result], shard: Shard) -> Callable[[], Result]:
        return self.submit(function, shard).result


def build_features(index: MailIndex, folder: Path) -> None:
    """Add the queue's files to an index's `folder`. Memory holds only a few batches of messages at a time."""
    width = width_for(len(index))
    holders = np.zeros(len(SHARES) * width, np.int64)
    with scratch_folder(folder.parent) as scratch, _Threads(min(worker_count(), _MOST_THREADS)) as threads:
        with pa.ipc.new_file(str(scratch / _TERMS), _SCHEMA) as counted:
            texts = _read(folder.parent / "messages.parquet")
            for batch in map_shards(partial(_counted, index, width), texts, threads):
                np.add.at(holders, batch["columns"].values.to_numpy(), 1)
                counted.write_batch(batch)
        rarity = _rarity(holders, len(index), width)
        write_mapped(folder / _RARITY, pa.table({"rarity": rarity[:width]}))

        def weigh(batch: pa.RecordBatch) -> pa.RecordBatch:
            return _batch(
                _weighted(_matrix(batch, width), rarity, width), batch["own_words"], batch["all_words"]
            )

        with (
            pa.OSFile(str(scratch / _TERMS)) as counts,
            replacing(folder / _TERMS) as path,
            pa.ipc.new_file(str(path), _SCHEMA) as weighted,
        ):
            reader = pa.ipc.open_file(counts)
            for batch in map_shards(weigh, map(reader.get_batch, range(reader.num_record_batches)), threads):
                weighted.write_batch(batch)


def other_text(index: MailIndex, message: Message) -> str:
    """The start of each attachment's text, after its name."""
    files = index.documents(message)[:_MOST_ATTACHMENTS]
    return " ".join(f"{file.name} {file.text[:MAX_CHARACTERS]}" for file in files)


class Features:
    """A sparse matrix of messages by terms, in blocks of rows."""

    def __init__(self, folder: Path) -> None:
        if not (folder / _TERMS).is_file():
            raise TagError(
                f"the index is not finished: run `dvc repro index@{folder.absolute().parent.name}`"
            )
        table, self.rarity = read_mapped(folder / _TERMS), read_mapped(folder / _RARITY)["rarity"].to_numpy()
        self.width, self.columns = len(self.rarity), len(SHARES) * len(self.rarity)
        self.own_words, self.all_words = table["own_words"].to_numpy(), table["all_words"].to_numpy()
        self._blocks = [_matrix(batch, self.width) for batch in table.to_batches()]

    def of_text(self, text: str) -> sparse.csr_array:
        """A row of unit length with these words, and no other terms."""
        counts = word_counts([text], self.width)
        counts.resize(1, self.columns)
        row = _weighted(counts, self.rarity, self.width)
        return row / np.float32(np.linalg.norm(row.data) or 1)

    def take(self, rows: np.ndarray) -> sparse.csr_array:
        order = np.argsort(rows)
        parts = np.split(
            rows[order] % _BATCH, np.searchsorted(rows[order], _BATCH * np.arange(1, len(self._blocks)))
        )
        taken = [block[part] for block, part in zip(self._blocks, parts, strict=True) if len(part)]
        return sparse.vstack([self._blocks[0][:0], *taken], format="csr")[np.argsort(order)]

    def times(self, weights: np.ndarray) -> np.ndarray:
        with ThreadPoolExecutor(worker_count()) as threads:
            return np.concatenate(list(threads.map(lambda block: block @ weights, self._blocks)))


def _read(messages: Path) -> Iterator[tuple[int, pa.RecordBatch]]:
    with open_table(messages) as file:
        yield from enumerate(
            file.iter_batches(_BATCH, columns=["subject", "text", "quoted"], use_threads=False)
        )


def _counted(index: MailIndex, width: int, numbered: tuple[int, pa.RecordBatch]) -> pa.RecordBatch:
    start, batch = numbered[0] * _BATCH, numbered[1]
    facts = index.facts.slice(start, len(batch))
    subject, text, quoted = ([(cell or "")[:MAX_CHARACTERS] for cell in c.to_pylist()] for c in batch)
    for row in np.flatnonzero(facts["attached"]):
        quoted[row] += " " + other_text(index, *index.fetch([start + row]))
    own, rest = word_counts(map(" ".join, zip(subject, text, strict=True)), width), word_counts(quoted, width)
    sizes = [counts.sum(axis=1).astype(np.int32) for counts in (own, rest)]
    kinds = [own + rest, own, *context_counts(facts, *sizes, width)]
    return _batch(sparse.hstack(kinds, format="csr"), sizes[0], sum(sizes))


def _rarity(holders: np.ndarray, messages: int, width: int) -> np.ndarray:
    """A damped IDF, from how many messages hold each term."""
    rarity = (1 + np.log((1 + messages) / (1 + holders))) ** _IDF_POWER
    rarity *= np.sqrt(np.minimum(holders / _FEW, 1))  # the rarest words are mostly misspelt
    rarity[-width:] = 1  # a rare shape says no more than a common one
    return rarity.astype(np.float32)


def _weighted(counts: sparse.csr_array, rarity: np.ndarray, width: int) -> sparse.csr_array:
    """Sublinear TF-IDF, with the squares of each kind of term in a row summing to at most its share."""
    weights = (1 + np.log(counts.data)) * rarity[counts.indices]
    rows = np.arange(counts.shape[0], dtype=np.int32)
    parts = np.repeat(rows * len(SHARES), np.diff(counts.indptr)) + counts.indices // width
    squares = np.bincount(parts, weights**2, len(rows) * len(SHARES)).reshape(len(rows), -1)
    pivots = np.array([_PIVOT if "words" in kind else 1e-9 for kind in SHARES])
    scales = np.sqrt(np.array([*SHARES.values()]) / (squares + pivots)).astype(np.float32)
    return sparse.csr_array((weights * scales.ravel()[parts], counts.indices, counts.indptr), counts.shape)


def _batch(matrix: sparse.csr_array, *sizes: np.ndarray) -> pa.RecordBatch:
    starts = pa.array(matrix.indptr, pa.int32())
    lists = [
        pa.ListArray.from_arrays(starts, values) for values in (matrix.indices.astype(np.int32), matrix.data)
    ]
    return pa.record_batch([*lists, *sizes], schema=_SCHEMA)


def _matrix(batch: pa.RecordBatch, width: int) -> sparse.csr_array:
    parts = batch["weights"].values, batch["columns"].values, batch["columns"].offsets
    return sparse.csr_array(tuple(part.to_numpy() for part in parts), (len(batch), len(SHARES) * width))
