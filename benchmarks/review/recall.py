"""Does the recall bound hold, and what does it cost? `python -m benchmarks.review.recall [--reviews 1000]`

The simulated mail has a queue that finds most of a topic early, and hides the rest anywhere. The reviewers
run TAG's own `draw` and `most_left`. A review fails if any bound that it ever saw was wrong.
"""

import argparse
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.stats import hypergeom

from tag_core.review.bound import Draw, draw, head_size, most_left, share_of_delta
from tag_core.review.recall import DELTA, TARGET

MESSAGES, HIDDEN = 20_000, 0.05  # the share of a topic that the queue cannot tell from other mail
TRIES = 5  # samples, after which a reviewer gives up


@dataclass
class Simulated:
    relevant: np.ndarray  # in the order of the queue
    random: np.random.Generator
    read: np.ndarray = field(init=False)
    draws: list[Draw] = field(default_factory=list)
    changes: int = 0
    failed: bool = False

    def __post_init__(self) -> None:
        self.read = np.zeros(len(self.relevant), bool)

    def read_to(self, recall: float) -> None:
        self.read[: np.searchsorted(np.cumsum(self.relevant), recall * self.relevant.sum()) + 1] = True

    def read_on(self, count: int) -> None:
        self.read[np.flatnonzero(~self.read)[:count]] = True

    def sample(self, size: int) -> np.ndarray:
        taken, at_random = self.read.copy(), np.zeros_like(self.read)
        for earlier in self.draws:
            taken[earlier.head] = taken[earlier.rows] = at_random[earlier.rows] = True
        head = head_size(size, self.relevant[self.read & ~at_random])
        self.draws.append(
            drawn := draw(np.flatnonzero(~taken), size, head, np.flatnonzero(taken), self.random)
        )
        return np.concatenate([drawn.head, drawn.rows])

    def certified(self) -> float:
        found = self.relevant & self.read
        left = most_left(self.draws, len(found), found, ~self.read, DELTA * share_of_delta(self.changes))
        self.failed |= left < (self.relevant & ~self.read).sum()
        return float(found.sum() / (found.sum() + left))

    def uniformly_certified(self, size: int, delta: float) -> float:
        """The usual way: read a uniform sample, and take the exact hypergeometric bound."""
        unread = np.flatnonzero(~self.read)
        rows = self.random.choice(unread, size, replace=False)
        self.read[rows], hits = True, self.relevant[rows].sum()
        ruled_out = lambda left: hypergeom.cdf(hits, len(unread), hits + left, size) <= delta  # noqa: E731
        left = bisect_left(range(1, len(unread) - size + 1), True, key=ruled_out)
        found = (self.relevant & self.read).sum()
        self.failed |= left < (self.relevant & ~self.read).sum()
        return float(found / (found + left))


def simulate(prevalence: float, seed: int, hidden: float = HIDDEN, messages: int = MESSAGES) -> Simulated:
    random = np.random.default_rng(seed)
    relevant = np.arange(messages) < prevalence * messages
    scores = random.normal(size=messages) + 3 * (relevant & (random.random(messages) > hidden))
    return Simulated(relevant[np.argsort(-scores)], random)


def once(review: Simulated, size: int) -> None:
    review.read[review.sample(size)] = True
    review.certified()


def until_satisfied(review: Simulated, size: int, between: int = 0) -> None:
    for _ in range(TRIES):
        review.read[review.sample(size)] = True
        if review.certified() >= TARGET:
            return
        review.read_on(between)


def skips_the_relevant(review: Simulated, size: int) -> None:
    """Leaves unread what looks relevant, and the last fifth."""
    for _ in range(3):
        rows = review.sample(size)[: size * 4 // 5]
        review.read[rows[~review.relevant[rows]]] = True
        review.certified()


def changes_marks(review: Simulated, size: int) -> None:
    """Had marked a fifth of the relevant mail irrelevant, and takes those marks off after a sample."""
    review.read[review.sample(size)] = True
    review.read[np.flatnonzero(review.relevant & review.read)[::5]] = False
    review.certified()
    once(review, size)


def gets_new_mail(review: Simulated, size: int) -> None:
    for _ in range(3):
        once(review, size)
        review.relevant = np.concatenate(
            [review.relevant, review.random.random(1000) < review.relevant.mean()]
        )
        review.read = np.concatenate([review.read, np.zeros(1000, bool)])
        review.draws, review.changes = [], review.changes + 1


def uniform_until_satisfied(review: Simulated, size: int) -> None:
    any(review.uniformly_certified(size, DELTA) >= TARGET for _ in range(TRIES))


REVIEWERS: dict[str, Callable[[Simulated, int], None]] = {
    "draws one sample": once,
    "samples until satisfied": until_satisfied,
    "reads on between samples": lambda review, size: until_satisfied(review, size, between=50),
    "leaves part of each sample unread": skips_the_relevant,
    "changes earlier marks": changes_marks,
    "gets new mail between samples": gets_new_mail,
    "control: uniform samples at 95% each, until satisfied": uniform_until_satisfied,
}


def failures(reviewer: str, prevalence: float, reviews: int, messages: int = MESSAGES) -> int:
    """The hardest case: nearly all that is left lies where the queue cannot see it."""
    failed = 0
    for seed in range(reviews):
        (review := simulate(prevalence, seed, 0.3, messages)).read_to(0.68)
        REVIEWERS[reviewer](review, int(15 / prevalence))
        failed += review.failed
    return failed


def cost(prevalence: float, recall: float, uniform: bool, reviews: int) -> int:
    """The smallest single sample that certifies TARGET in at least half of the reviews."""
    size = 8 / prevalence
    while True:
        met = 0
        for seed in range(reviews):
            (review := simulate(prevalence, seed)).read_to(recall)
            if uniform:
                met += review.uniformly_certified(int(size), DELTA) >= TARGET
            else:
                review.read[review.sample(int(size))] = True
                met += review.certified() >= TARGET
        if met >= reviews / 2:
            return int(size)
        size *= 1.15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=1000)
    reviews = parser.parse_args().reviews
    print(f"| Reviewer | Wrong in {reviews:,}, at 1% | At 6% |\n|---|---|---|")
    for name in REVIEWERS:
        print(f"| {name} | {failures(name, 0.01, reviews)} | {failures(name, 0.06, reviews)} |", flush=True)
    print("\n| Prevalence | Recall before the sample | TAG's sample | A uniform sample |\n|---|---|---|---|")
    for prevalence in (0.01, 0.06):
        for recall in (0.7, 0.8, 0.9, 0.95):
            sizes = [f"{cost(prevalence, recall, uniform, 40):,}" for uniform in (False, True)]
            print(f"| {prevalence:.0%} | {recall:.0%} | {' | '.join(sizes)} |", flush=True)


if __name__ == "__main__":
    main()
