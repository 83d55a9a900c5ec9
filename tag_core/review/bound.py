"""Samples of the unread mail, and the most relevant messages that they leave room for.

A sample is the head of the queue, and then messages drawn uniformly from the rest. Two bounds share delta.
One is the exact hypergeometric bound from the first sample. The other pools all samples and holds at any
time, by Ville's inequality. docs/methods/recall.md has the whole argument.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

_FIRST_MAIL = 0.85  # the share of delta for the mail as it was first sampled
_FIRST_SAMPLE = 0.65  # of that, for the exact bound
# A high stake does best when a sample turns up nothing, and a low one when it turns up much.
_STAKES = np.array([[0.95], [0.75], [0.45], [0.2]])
_LOG_WEIGHTS = np.log([[0.35], [0.35], [0.2], [0.1]])
_RECENT = 50  # marks, or a tenth of all if that is more


@dataclass(frozen=True)
class Draw:
    """Each message that could be drawn had an alarm, set at random. The first to ring were taken."""

    head: np.ndarray  # rows taken from the head of the queue
    rows: np.ndarray  # rows drawn at random, in the order in which they rang
    times: np.ndarray
    left_out: np.ndarray  # rows with no alarm: the head, and those already marked or drawn


def head_size(size: int, marked: np.ndarray) -> int:
    """How much of a sample to take from the queue, given whether each message marked so far was relevant.

    Each relevant message left unread makes a bound dearer, so up to half goes there while it yields.
    """
    lately = marked[-max(_RECENT, len(marked) // 10) :].mean() if marked.any() else 0
    return int(size / 2 * lately / (lately + max(marked.sum(), 1) / (2 * size)))


def draw(
    best_first: np.ndarray, size: int, head: int, left_out: np.ndarray, random: np.random.Generator
) -> Draw:
    times = random.exponential(size=len(best_first) - head)
    first = np.argpartition(times, size - head - 1)[: size - head]
    first = first[np.argsort(times[first])]
    return Draw(
        best_first[:head], best_first[head + first], times[first], np.union1d(left_out, best_first[:head])
    )


def share_of_delta(changes: int) -> float:
    """The share for the samples that are drawn after so many changes to the mail. All shares sum to 1."""
    return (1 - _FIRST_MAIL) / (changes * (changes + 1)) if changes else _FIRST_MAIL


def most_left(draws: Sequence[Draw], total: int, found: np.ndarray, unknown: np.ndarray, delta: float) -> int:
    """An upper bound on the relevant rows among the `unknown`. That and `found` are masks of the rows."""
    exact = _exact(draws[0], total, found, unknown, delta * _FIRST_SAMPLE)
    return min(exact, _pooled(draws, found, unknown, delta * (1 - _FIRST_SAMPLE)))


def _exact(first: Draw, total: int, found: np.ndarray, unknown: np.ndarray, delta: float) -> int:
    from scipy.stats import hypergeom  # slow to import, and `tag next` never needs it

    pool, hits = total - len(first.left_out), int((found | unknown)[first.rows].sum())

    def ruled_out(relevant: int) -> bool:
        return bool(hypergeom.cdf(hits, pool, relevant, len(first.rows)) <= delta)

    most = hits + bisect_left(range(hits + 1, pool + 1), True, key=ruled_out)
    found_in_pool = int(found.sum() - found[first.left_out].sum())
    return max(most - found_in_pool, 0) + int(unknown[first.left_out].sum())


def _pooled(draws: Sequence[Draw], found: np.ndarray, unknown: np.ndarray, delta: float) -> int:
    """For a stake s, a message has the factor exp(s * time) until it rings, and then keeps 1 - s of that.

    Its mean stays 1, so the product over the relevant messages ever reaches 1 / delta with a chance of at
    most delta. A count of relevant messages that would put the product there is ruled out.
    """
    named = np.unique(np.concatenate([rows for each in draws for rows in (each.rows, each.left_out)]))
    others_found = int(found.sum() - found[named].sum())
    others_unknown = int(unknown.sum() - unknown[named].sum())
    return min(
        _largest_allowed(
            _LOG_WEIGHTS + logs[:, found[named]].sum(axis=1, keepdims=True) + others_found * other,
            logs[:, unknown[named]],
            other,
            others_unknown,
            -np.log(delta),
        )
        for logs, other in _moments(draws, named, unknown)
    )


def _moments(
    draws: Sequence[Draw], named: np.ndarray, unknown: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The log factors, by stake, of the `named` rows and of any other row, at the moments worth trying.

    These are the moment before a sample's first unread message rang, and the sample's end.
    """
    logs, other = np.zeros((len(_STAKES), len(named))), np.zeros_like(_STAKES)
    for each in draws:
        for rung in [*np.flatnonzero(unknown[each.rows])[:1], len(each.rows)]:
            now = each.times[min(rung, len(each.rows) - 1)]
            step = np.tile(_STAKES * now, len(named))
            step[:, np.searchsorted(named, each.left_out)] = 0
            step[:, np.searchsorted(named, each.rows[:rung])] = _STAKES * each.times[:rung] + np.log1p(
                -_STAKES
            )
            yield logs + step, other + _STAKES * now
        logs, other = logs + step, other + _STAKES * now


def _largest_allowed(
    start: np.ndarray, named: np.ndarray, other: np.ndarray, others: int, limit: float
) -> int:
    """The most unknown rows that can be relevant, if they are those with the smallest factors."""
    sums = np.cumsum(np.hstack([start, np.sort(named, axis=1)]), axis=1)
    allowed = np.flatnonzero(np.logaddexp.reduce(sums) < limit)
    if not len(allowed) or allowed[-1] < named.shape[1]:
        return int(allowed.max(initial=0))

    def ruled_out(more: int) -> bool:
        return bool(np.logaddexp.reduce(sums[:, -1] + more * other[:, 0]) >= limit)

    return named.shape[1] + bisect_left(range(1, others + 1), True, key=ruled_out)
