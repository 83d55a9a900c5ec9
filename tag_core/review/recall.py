"""What a matter's samples certify about its recall, and what one more sample could."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tag_core.base.wording import counted
from tag_core.review.bound import Draw, head_size, most_left, share_of_delta
from tag_core.review.review import Review
from tag_core.review.sampling import Samples, marks_from_queue, samples_of

DELTA = 0.05
TARGET = 0.8
_SIZES = [size * 10**power for power in range(6) for size in (10, 15, 20, 30, 50, 70)]


@dataclass(frozen=True)
class Recall:
    found: int  # messages marked relevant or hot
    unread: int
    at_most_left: int | None  # None where there is no figure
    confidence: float
    sampled: int  # drawn at random
    sample_unread: int
    sample_remarked: int  # marked relevant and later irrelevant, so not trusted to be either
    outdated: int  # samples that were drawn from other mail than the matter has now

    @property
    def at_least(self) -> float | None:
        if self.at_most_left is None or not self.found:
            return None
        return self.found / (self.found + self.at_most_left)

    @property
    def statement(self) -> str:
        return " ".join(self._sentences())

    def _sentences(self) -> list[str]:
        found = f"{counted(self.found, 'relevant message')} found, and {self.unread:,} unread."
        if self.at_most_left is None:
            why = "the mail or the matter's dates have changed since the last sample was drawn"
            return [
                found,
                f"There is no recall figure, because {why if self.outdated else 'no sample has been drawn'}.",
            ]
        if not self.unread:
            return [
                found,
                "Every message has been read, so all that is relevant by these marks has been found.",
            ]
        sure, left = (
            f"with {self.confidence:.0%} confidence",
            f"{self.at_most_left:,} of the unread messages are relevant",
        )
        if self.at_least is None:
            lines = [f"At most {left}, {sure}.", found]
        else:
            lines = [f"At least {percent(self.at_least)} of the relevant mail has been found, {sure}.", found]
            lines.append(f"At most {left}.")
        lines.append(f"This rests on {counted(self.sampled, 'message')} drawn at random.")
        if self.sample_unread:
            lines.append(
                f"Still unread in the samples, and so counted as if relevant: {self.sample_unread:,}."
            )
        if self.sample_remarked:
            lines.append(
                f"Counted as if relevant, since they were first marked so: {self.sample_remarked:,}."
            )
        return [*lines, "The figure is about the mail that was collected, and takes the marks to be right."]


@dataclass(frozen=True)
class Forecast:
    size: int
    at_best: float  # the recall certified if no relevant message turns up
    with_three: float  # if three do, far down the queue


def percent(share: float) -> str:
    """Rounded down, since it is a lower bound."""
    return f"{int(share * 100 + 1e-9)}%"


def certify(review: Review, delta: float = DELTA) -> Recall:
    review = review.frozen()
    samples, found, unread = samples_of(review), review.found(), review.unread()
    remarked, total = _remarked(review, samples), int(review.within.sum())
    left = None if unread.any() else 0
    if samples.draws and unread.any():
        left = most_left(
            samples.draws, total, found, unread | remarked, delta * share_of_delta(samples.changes)
        )
    return Recall(
        found=int(found.sum()),
        unread=int(unread.sum()),
        at_most_left=left and min(left, int(unread.sum())),
        confidence=1 - delta,
        sampled=len(samples.random_rows),
        sample_unread=int(unread[np.unique(samples.rows)].sum()),
        sample_remarked=int(remarked.sum()),
        outdated=len(samples.all) - len(samples.draws),
    )


def forecast(review: Review, sizes: Sequence[int] | None = None, delta: float = DELTA) -> list[Forecast]:
    """What one more sample would certify, if the unread part of earlier samples proves irrelevant.

    The usual sizes lie around the smallest that could certify TARGET.
    """
    review = review.frozen()
    samples, found, unread = samples_of(review), review.found(), review.unread()
    unread[samples.rows] = False
    rows, remarked, marked = (
        np.flatnonzero(unread),
        _remarked(review, samples),
        marks_from_queue(review, samples),
    )
    left_out, total = np.flatnonzero(review.within & ~unread), int(review.within.sum())

    def certified(size: int, hits: int) -> float:
        if size >= len(rows):
            return 1.0
        head = head_size(size, marked)
        usual_times = np.cumsum(1 / (len(rows) - np.arange(head, size)))
        imagined = Draw(rows[:head], rows[head:size], usual_times, np.union1d(left_out, rows[:head]))
        then_found, unknown = found.copy(), unread | remarked
        then_found[imagined.rows[::-1][:hits]], unknown[rows[:size]] = True, False
        left = most_left(
            [*samples.draws, imagined], total, then_found, unknown, delta * share_of_delta(samples.changes)
        )
        return float(then_found.sum() / (then_found.sum() + left))

    if not len(rows) or not found.any():
        return []
    if sizes is None:
        least = _SIZES[bisect_left(_SIZES, TARGET, hi=len(_SIZES) - 1, key=lambda size: certified(size, 0))]
        sizes = sorted({min(size, len(rows)) for size in (least // 2, least, 2 * least, 4 * least)})
    return [Forecast(size, certified(size, 0), certified(size, 3)) for size in sizes]


def _remarked(review: Review, samples: Samples) -> np.ndarray:
    """Whoever has seen the figure could otherwise improve it by changing their mind about a sample's hits."""
    marks, mask = review.marks, np.zeros(len(review.within), bool)
    drawn = [row for row in samples.random_rows.tolist() if row in marks]
    mask[[row for row in drawn if marks[row].grade == "irrelevant" and marks[row].ever_relevant]] = True
    return mask
