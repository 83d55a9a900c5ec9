"""The pairs of people in the objective: those in contact, and a sample of strangers."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from tag_core.base.errors import TagError

MAX_CONTACTS = 500_000_000  # each is stored twice, under 32-bit offsets
MAX_UNSAMPLED = 300  # people; among so few, the luck of a sample would show in the scores
_REDRAWS = 20


class Pairs(NamedTuple):
    """Person i is paired with `others[starts[i]:starts[i + 1]]`. Each pair is listed from both ends."""

    starts: np.ndarray
    others: np.ndarray

    @property
    def people(self) -> int:
        return len(self.starts) - 1

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.starts)

    def matrix(self, weights: np.ndarray | None = None) -> sparse.csr_array:
        weights = np.ones(len(self.others), np.float32) if weights is None else weights
        return sparse.csr_array((weights, self.others, self.starts), shape=(self.people, self.people))


def contacts_of(adjacency: sparse.csr_array) -> Pairs:
    """Who is in contact with whom, in rising order. Direction, weights and self-loops are dropped."""
    if adjacency.shape[0] != adjacency.shape[1]:
        raise ValueError(f"an adjacency matrix is square, and this one is {adjacency.shape}")
    if adjacency.nnz > MAX_CONTACTS:
        raise TagError(f"brokers are found among at most {MAX_CONTACTS:,} pairs: narrow the scope")
    linked = sparse.csr_array(adjacency, dtype=bool)
    linked = (linked + linked.T) > sparse.eye_array(adjacency.shape[0], dtype=bool, format="csr")
    linked.sort_indices()
    return Pairs(linked.indptr.astype(np.int32, copy=False), linked.indices.astype(np.int32, copy=False))


def draw_strangers(contacts: Pairs, random: np.random.Generator) -> Pairs:
    """As many random pairs not in contact as there are pairs in contact; on a small graph, all of them."""
    if contacts.people <= MAX_UNSAMPLED:
        return contacts_of(sparse.csr_array(contacts.matrix().toarray() == 0))
    pairs = np.empty((len(contacts.others) // 2, 2), np.int32)
    found = 0
    for _ in range(_REDRAWS):
        if found == len(pairs):
            break
        # The two ends are independent, so sorting one changes no odds, and keeps the look-ups in cache.
        ends = random.integers(contacts.people, size=(2, len(pairs) - found), dtype=np.int32)
        ends[0].sort()
        found = _keep_strangers(*contacts, ends, pairs, found)
    starts = np.zeros(contacts.people + 1, np.int32)
    np.cumsum(np.bincount(pairs[:found].ravel(), minlength=contacts.people), out=starts[1:])
    others = np.empty(2 * found, np.int32)
    _list_from_both_ends(pairs[:found], starts.copy(), others)
    return Pairs(starts, others)


def balance(contacts: Pairs, strangers: Pairs) -> float:
    """The paper's alpha: the weight at which the strangers together count as much as the contacts."""
    return len(contacts.others) / max(len(strangers.others), 1)


@njit(cache=True)
def _keep_strangers(
    starts: np.ndarray, others: np.ndarray, ends: np.ndarray, pairs: np.ndarray, found: int
) -> int:
    for draw in range(ends.shape[1]):
        i, j = ends[0, draw], ends[1, draw]
        low, high = starts[i], starts[i + 1]
        while low < high:
            middle = (low + high) // 2
            if others[middle] < j:
                low = middle + 1
            else:
                high = middle
        if i != j and (low == starts[i + 1] or others[low] != j):
            pairs[found, 0], pairs[found, 1] = i, j
            found += 1
    return found


@njit(cache=True)
def _list_from_both_ends(pairs: np.ndarray, free: np.ndarray, others: np.ndarray) -> None:
    for pair in range(len(pairs)):
        for end in range(2):
            person = pairs[pair, end]
            others[free[person]] = pairs[pair, 1 - end]
            free[person] += 1
