"""The terms by which the queue compares messages: their words, people, time, thread and shape.

Each kind of term has a range of columns to itself, and a term's column there comes from its hash.
"""

import zlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tag_core.search.words import spaced

# How much of the likeness of two messages each kind makes up.
SHARES = {"words": 1.0, "own words": 0.6, "people": 0.13, "time": 0.1, "thread": 0.15, "shape": 0.2}
STEM = 6  # the characters of a word that count, so that "partner" and "partnerships" are one term
MAX_CHARACTERS = 12_000  # of own words, of quoted text, and of each attachment
TERMS_FILE, WORDS_FILE = "review_terms.arrow", "review_words.arrow"
_PIVOT = 40  # added to the squares of a text's weights, so that one word does not speak for a short message
_PERIODS = np.array([2, 8, 32, 128, 512])  # days


def width_for(messages: int) -> int:
    """The columns for each kind of term: enough that few terms share one."""
    return 1 << min(max(messages.bit_length() + 5, 16), 20)


def word_columns(words: Iterable[str], width: int) -> np.ndarray:
    return np.array([zlib.crc32(word[:STEM].encode()) for word in words], np.int64) % width


def word_counts(texts: Iterable[str], width: int) -> sparse.csr_array:
    """Texts by terms: how often each word occurs."""
    split = pc.ascii_split_whitespace(pa.array([spaced(text).strip() for text in texts], pa.large_string()))
    words = split.flatten().dictionary_encode()
    columns = word_columns(words.dictionary.to_pylist(), width)[words.indices.to_numpy()]
    rows, kept = pc.list_parent_indices(split).to_numpy(), pc.binary_length(split.flatten()).to_numpy() > 0
    return _counts(rows[kept], columns[kept], len(split), width)


def context_counts(facts: pa.Table, own: np.ndarray, rest: np.ndarray, width: int) -> list[sparse.csr_array]:
    """The terms for people, time, thread and shape, given each message's count of own and other words."""
    rows, sender = np.arange(len(facts)), facts["sender"].to_numpy().astype(np.int64)
    recipients = facts["recipients"].combine_chunks()
    parties = np.concatenate([2 * sender + 1, 2 * sender, 2 * recipients.flatten().to_numpy()])
    people = _counts(
        np.concatenate([rows, rows, pc.list_parent_indices(recipients)]), parties, len(rows), width
    )

    moments = facts["date"].to_numpy().astype("datetime64[D]")
    days = np.where(np.isnat(moments), -(10**6), moments.astype(np.int64))
    time = [days / period + shift for period in _PERIODS for shift in (0, 0.5)]

    sizes = [own, rest, own + rest, recipients.value_lengths().to_numpy()]
    shape = [np.log2(size + 1) / 2 + shift for size in sizes for shift in (0, 0.25, 0.5, 0.75)]
    shape += [facts[name].to_numpy() for name in ("bulk", "attached", "outbound", "private")]
    return [people, _bins(time, width), _bins([facts["thread"].to_numpy()], width), _bins(shape, width)]


def weighted(counts: sparse.csr_array, rarity: np.ndarray, width: int) -> sparse.csr_array:
    """Sublinear TF-IDF, with the squares of each kind of term in a row summing to at most its share."""
    weights = (1 + np.log(counts.data)) * rarity[counts.indices]
    rows = np.arange(counts.shape[0], dtype=np.int32)
    parts = np.repeat(rows * len(SHARES), np.diff(counts.indptr)) + counts.indices // width
    squares = np.bincount(parts, weights**2, len(rows) * len(SHARES)).reshape(len(rows), -1)
    pivots = np.array([_PIVOT if "words" in kind else 1e-9 for kind in SHARES])
    scales = np.sqrt(np.array([*SHARES.values()]) / (squares + pivots)).astype(np.float32)
    return sparse.csr_array((weights * scales.ravel()[parts], counts.indices, counts.indptr), counts.shape)


def matrix_of(batch: pa.RecordBatch, columns: int) -> sparse.csr_array:
    """A batch of TERMS_FILE, without a copy."""
    parts = batch["weights"].values, batch["columns"].values, batch["columns"].offsets
    return sparse.csr_array(tuple(part.to_numpy() for part in parts), (len(batch), columns))


def _bins(measures: list[np.ndarray], width: int) -> sparse.csr_array:
    """One term for the whole part of each measure. Shifted copies of a measure make near values alike."""
    columns = np.floor(np.column_stack(measures)).astype(np.int64) * len(measures) + np.arange(len(measures))
    return _counts(np.repeat(np.arange(len(columns)), len(measures)), columns.ravel(), len(columns), width)


def _counts(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> sparse.csr_array:
    """One sort of plain numbers is several times quicker than letting SciPy sum the repeats."""
    cells, counts = np.unique(rows.astype(np.int64) * width + columns % width, return_counts=True)
    starts = np.searchsorted(cells, np.arange(height + 1) * width).astype(np.int32)
    return sparse.csr_array(
        (counts.astype(np.float32), (cells % width).astype(np.int32), starts), (height, width)
    )
