"""What a matter's samples certify about its recall, and what one more sample could."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tag_core.base.wording import counted
from tag_core.review.bound import Draw, most_left, share_of_delta, usual_end
from tag_core.review.review import Review
from tag_core.review.sampling import Samples, samples_of

DELTA = 0.05
TARGET = 0.8


@dataclass(frozen=True)
class Recall:
    found: int  # messages marked relevant or hot
    unread: int
    at_most_left: int | None  # None where there is no figure
    confidence: float
    sampled: int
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
                f"Of those, {self.sample_unread:,} are still unread, and count as if they were relevant."
            )
        if self.sample_remarked:
            lines.append(f"Another {self.sample_remarked:,} count so because they were once marked relevant.")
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
    remarked = _remarked(review, samples)
    left = None if unread.any() else 0
    if samples.draws and unread.any():
        left = min(
            most_left(samples.draws, found, unread | remarked, delta * share_of_delta(samples.changes)),
            int(unread.sum()),
        )
    drawn = np.unique(samples.rows)
    counts = [
        len(drawn),
        int(unread[drawn].sum()),
        int(remarked.sum()),
        len(samples.all) - len(samples.draws),
    ]
    return Recall(int(found.sum()), int(unread.sum()), left, 1 - delta, *counts)


def forecast(review: Review, sizes: Sequence[int] | None = None, delta: float = DELTA) -> list[Forecast]:
    """What one more sample would certify, if the unread part of earlier samples proves irrelevant.

    The usual sizes lie around the smallest that could certify TARGET.
    """
    review = review.frozen()
    samples, found, unread = samples_of(review), review.found(), review.unread()
    unread[samples.rows] = False
    rows, remarked = np.flatnonzero(unread), _remarked(review, samples)
    left_out = np.flatnonzero(review.within & ~unread)

    def certified(size: int, hits: int) -> float:
        if size >= len(rows):
            return 1.0
        hit, end = np.zeros_like(found), usual_end(size, len(rows))
        hit[turned_up := rows[: min(hits, size)]] = True
        imagined = Draw(turned_up, np.ones(len(turned_up)), np.full(len(turned_up), end / 2), left_out, end)
        unknown = (unread | remarked) & ~hit
        left = most_left(
            [*samples.draws, imagined], found | hit, unknown, delta * share_of_delta(samples.changes)
        )
        return (total := int((found | hit).sum())) / max(total + min(left, len(rows) - size), 1)

    if not len(rows) or not found.any():
        return []
    if sizes is None:
        usual = [
            size for power in range(1, 8) for size in np.array([10, 15, 20, 30, 50, 70]) * 10**power // 10
        ]
        least = usual[bisect_left(usual, TARGET, hi=len(usual) - 1, key=lambda size: certified(size, 0))]
        sizes = sorted({int(min(least * times, len(rows))) for times in (0.5, 1, 2, 4)} - {0})
    return [Forecast(size, certified(size, 0), certified(size, 3)) for size in sizes]


def _remarked(review: Review, samples: Samples) -> np.ndarray:
    """Whoever has seen the figure could otherwise improve it by changing their mind about a sample's hits."""
    marks, mask = review.marks, np.zeros(len(review.within), bool)
    drawn = [row for row in samples.rows.tolist() if row in marks]
    mask[[row for row in drawn if marks[row].grade == "irrelevant" and marks[row].ever_relevant]] = True
    return mask
