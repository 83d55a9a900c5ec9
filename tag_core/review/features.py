"""Working out the TF-IDF weights of every message's terms, which are stored with the index."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from tag_core.base.store import open_table, replacing, scratch_folder
from tag_core.base.workers import Result, Shard, map_shards, worker_count
from tag_core.review.terms import (
    MAX_CHARACTERS,
    SHARES,
    TERMS_FILE,
    WORDS_FILE,
    context_counts,
    matrix_of,
    weighted,
    width_for,
    word_counts,
)
from tag_core.search.index import MailIndex
from tag_core.search.mapped import write_mapped
from tag_core.search.messages import Message

_BATCH = 4096  # messages
_MOST_THREADS = 3
_MOST_ATTACHMENTS = 10  # whose text counts, for each message
_IDF_POWER = 0.8
_FEW = 6  # a term that fewer messages hold counts for less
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
        with pa.ipc.new_file(str(scratch / TERMS_FILE), _SCHEMA) as counted:
            texts = _read(folder.parent / "messages.parquet")
            for batch in map_shards(partial(_counted, index, width), texts, threads):
                np.add.at(holders, batch["columns"].values.to_numpy(), 1)
                counted.write_batch(batch)
        rarity = _rarity(holders, len(index), width)
        # The commonest terms get the lowest numbers, so that their coefficients stay in the CPU's cache.
        held, numbers = np.flatnonzero(holders), np.zeros(len(holders), np.int32)
        numbers[held[np.argsort(-holders[held], kind="stable")]] = np.arange(1, len(held) + 1)
        words = {"rarity": rarity[:width], "anywhere": numbers[:width], "own": numbers[width : 2 * width]}
        write_mapped(folder / WORDS_FILE, pa.table(words, metadata={"terms": str(len(held) + 1)}))

        def weigh(batch: pa.RecordBatch) -> pa.RecordBatch:
            weights = weighted(matrix_of(batch, len(holders)), rarity, width)
            weights.indices = numbers[weights.indices]
            return _batch(weights, batch["own_words"], batch["all_words"])

        with (
            pa.OSFile(str(scratch / TERMS_FILE)) as counts,
            replacing(folder / TERMS_FILE) as path,
            pa.ipc.new_file(str(path), _SCHEMA) as output,
        ):
            reader = pa.ipc.open_file(counts)
            for batch in map_shards(weigh, map(reader.get_batch, range(reader.num_record_batches)), threads):
                output.write_batch(batch)


def other_text(index: MailIndex, message: Message) -> str:
    """The start of each attachment's text, after its name."""
    files = index.documents(message)[:_MOST_ATTACHMENTS]
    return " ".join(f"{file.name} {file.text[:MAX_CHARACTERS]}" for file in files)


def _read(messages: Path) -> Iterator[tuple[int, pa.RecordBatch]]:
    with open_table(messages) as file:
        yield from enumerate(
            file.iter_batches(_BATCH, columns=["subject", "text", "quoted"], use_threads=False)
        )


def _counted(index: MailIndex, width: int, numbered: tuple[int, pa.RecordBatch]) -> pa.RecordBatch:
    start, batch = numbered[0] * _BATCH, numbered[1]
    facts = index.facts.slice(start, len(batch))
    subject, text, quoted = ([(cell or "")[:MAX_CHARACTERS] for cell in c.to_pylist()] for c in batch)
    for row in np.flatnonzero(facts["attached"]).tolist():
        quoted[row] += " " + other_text(index, *index.fetch([start + row]))
    own, rest = word_counts(map(" ".join, zip(subject, text, strict=True)), width), word_counts(quoted, width)
    written, others = (counts.sum(axis=1).astype(np.int32) for counts in (own, rest))
    kinds = [own + rest, own, *context_counts(facts, written, others, width)]
    return _batch(sparse.hstack(kinds, format="csr"), written, written + others)


def _rarity(holders: np.ndarray, messages: int, width: int) -> np.ndarray:
    """A damped IDF, from how many messages hold each term."""
    rarity = (1 + np.log((1 + messages) / (1 + holders))) ** _IDF_POWER
    rarity *= np.sqrt(np.minimum(holders / _FEW, 1))  # the rarest words are mostly misspelt
    rarity[-width:] = 1  # a rare shape says no more than a common one
    return rarity.astype(np.float32)


def _batch(matrix: sparse.csr_array, *sizes: np.ndarray) -> pa.RecordBatch:
    starts = pa.array(matrix.indptr, pa.int32())
    lists = [
        pa.ListArray.from_arrays(starts, values) for values in (matrix.indices.astype(np.int32), matrix.data)
    ]
    return pa.record_batch([*lists, *sizes], schema=_SCHEMA)
