"""Random samples of the unread mail, and the most relevant messages that they leave room for.

Each unread message gets a clock that rings after an exponential time, at a rate of at least 1, and a sample
is the first to ring. For a stake s below 1, a message's factor grows as exp(s * time) until it rings, and is
then multiplied by 1 - s / rate. Its mean stays 1, so the product over all relevant messages is a martingale,
and by Ville's inequality it ever reaches 1 / delta with a chance of at most delta. A count of relevant
messages that would put the product there is ruled out. docs/methods/recall.md has the whole argument.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

# A high stake does best when a sample turns up nothing, and a low one when it turns up much.
_STAKES = np.array([[0.95], [0.75], [0.45], [0.2]])
_LOG_WEIGHTS = np.log([[0.4], [0.35], [0.17], [0.08]])
_FIRST_SHARE = 0.8
DENSE_SHARE = 1 / 3  # of a sample, spent on the messages that are likeliest to be relevant


@dataclass(frozen=True)
class Draw:
    rows: np.ndarray  # in the order in which they rang
    rates: np.ndarray
    times: np.ndarray
    left_out: np.ndarray  # the rows that had no clock, because they were already read or drawn
    end: float


def draw(best_first: np.ndarray, size: int, left_out: np.ndarray, random: np.random.Generator) -> Draw:
    """Exactly `size` of the rows. Any may be drawn, and those that come first almost surely are."""
    depth = DENSE_SHARE * size / np.sqrt(np.pi)  # the dense part then holds DENSE_SHARE of the sample
    rates = 1 + (depth / np.arange(1, len(best_first) + 1)) ** 2 / usual_end(size, len(best_first))
    times = random.exponential(1 / rates)
    first = np.argpartition(times, size - 1)[:size]
    first = first[np.argsort(times[first])]
    return Draw(best_first[first], rates[first], times[first], left_out, float(times[first[-1]]))


def usual_end(size: int, unread: int) -> float:
    """About when the last clock of such a sample rings."""
    dense = DENSE_SHARE * size
    return float(-np.log1p(-(size - dense) / (unread + 1 - dense)))


def share_of_delta(changes: int) -> float:
    """The share for the samples that are drawn after so many changes to the mail. All shares sum to 1."""
    return (1 - _FIRST_SHARE) / (changes * (changes + 1)) if changes else _FIRST_SHARE


def most_left(draws: Sequence[Draw], found: np.ndarray, unknown: np.ndarray, delta: float) -> int:
    """An upper bound on the relevant rows in the mask `unknown`, given those in the mask `found`."""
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

    These are the end of each sample, and the moment before its first unread message rang.
    """
    logs, other = np.zeros((len(_STAKES), len(named))), np.zeros_like(_STAKES)
    for each in draws:
        for rung in [*np.flatnonzero(unknown[each.rows])[:1], len(each.rows)]:
            now = each.times[rung] if rung < len(each.rows) else each.end
            step = np.tile(_STAKES * now, len(named))
            step[:, np.searchsorted(named, each.left_out)] = 0
            rang = _STAKES * each.times[:rung] + np.log1p(-_STAKES / each.rates[:rung])
            step[:, np.searchsorted(named, each.rows[:rung])] = rang
            yield logs + step, other + _STAKES * now
        logs, other = logs + step, other + _STAKES * each.end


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
