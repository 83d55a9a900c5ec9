"""The order in which to read a matter's unread mail."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tag_core.review.collection import Collection
from tag_core.review.features import other_text
from tag_core.review.learner import Examples, best, chance, learn
from tag_core.review.marks import Mark
from tag_core.review.matters import Matter
from tag_core.review.terms import MAX_CHARACTERS, STEM
from tag_core.search.words import words

_HOT_WEIGHT = 2.0
_HITS_TAUGHT = 20  # until this many are found, the best unread hits together count as one relevant message
_DESCRIBED, _MOST_WORDS = 1000, 200  # the hits that a description gets, and its words that are searched for
_HEAD_START, _HALVED_AFTER = 3.0, 20  # in log odds, for the query's hits; and after how many irrelevant hits
_DEPTH, _FAINT = (
    30,
    0.1,
)  # how far down the queue relevant mail is expected at least; what is too weak to count
_REASONS, _EXPLAINED = 4, 100  # words for each offer, and offers that get them


@dataclass(frozen=True)
class Offer:
    row: int
    score: float  # from 0 to 1; it orders the queue, and is no probability
    why: list[str]  # its words that count most in its favour


class Queue:
    def __init__(
        self, collection: Collection, matter: Matter, marks: Mapping[int, Mark], unread: np.ndarray
    ) -> None:
        self._collection, self._unread = collection, np.flatnonzero(unread)
        hits, lifts = _starting_points(collection, matter)
        graded = {row: marks[row] for row in sorted(marks) if marks[row].grade}
        relevant = np.array([mark.relevant for mark in graded.values()], bool)
        taught = hits[unread[hits]][: _HITS_TAUGHT * (relevant.sum() < _HITS_TAUGHT)]
        weights = [_HOT_WEIGHT if mark.grade == "hot" else 1.0 for mark in graded.values()]
        examples = Examples(
            np.array([*graded, *taught], np.int64),
            np.concatenate([relevant, np.ones(len(taught), bool)]),
            np.array(weights + [1 / _HITS_TAUGHT] * len(taught)),
            matter.about,
        )
        self._model = learn(collection, examples, unread)
        self._hits, self.taught = len(hits) if matter.query else 0, self._model.taught
        # A query is believed until its matches disappoint. A description only bridges the first marks.
        doubts = (
            np.isin(examples.rows[: len(graded)][~relevant], hits).sum() if matter.query else 4 * len(graded)
        )
        self.scores = self._model.scores
        self.scores[hits] += _HEAD_START * 0.5 ** (doubts / _HALVED_AFTER) * lifts

    def offers(self, limit: int | None) -> list[Offer]:
        rows = best(self.scores, self._unread, len(self._unread) if limit is None else limit)
        reasons = [*map(self._why, rows[:_EXPLAINED].tolist()), *([] for _ in rows[_EXPLAINED:])]
        return list(map(Offer, rows.tolist(), chance(self.scores[rows]).tolist(), reasons))

    def likely(self, found: int) -> tuple[np.ndarray, np.ndarray]:
        """The head of the queue, and a rough chance that each is relevant: at most a half, and falling."""
        depth = max(found, min(self._hits, 10 * _DEPTH), _DEPTH)
        rows = best(self.scores, self._unread, 3 * depth)
        if not len(rows) or not self.taught:
            return rows[:0], np.empty(0)
        lead = self.scores[rows] - np.median(self.scores[self._unread])
        standing = np.clip(lead / max(np.median(lead[:5]), 1e-6), 0, 1) ** 2
        standing[standing < _FAINT] = 0
        return rows, standing / (2 + 2 * (np.arange(len(rows)) / depth) ** 2)

    def _why(self, row: int) -> list[str]:
        index, features = self._collection.index, self._collection.features
        (message,) = index.fetch([row])
        parts = [part[:MAX_CHARACTERS] for part in (message.subject, message.text, message.quoted)]
        found = words(" ".join([*parts, other_text(index, message)]))
        its = list(
            {word[:STEM]: word for word in reversed(found) if len(word) > 2 or not word.isascii()}.values()
        )
        gains = features.worth(its, self._model.coefficients)
        return [its[place] for place in np.argsort(-gains)[:_REASONS] if gains[place] > gains.max() / 5 > 0]


def _starting_points(collection: Collection, matter: Matter) -> tuple[np.ndarray, np.ndarray]:
    """The query's matches, or else the description's, best first, and each one's share of the head start."""
    if matter.query:
        rows = collection.matches(matter.query, None).rows
        return rows, np.ones(len(rows))
    if not (its := list(dict.fromkeys(words(matter.about)))):
        return np.empty(0, np.int64), np.empty(0)
    query = " OR ".join(f'"{word}"' for word in its[:_MOST_WORDS])
    page = collection.matches(query, _DESCRIBED)
    return page.rows, (page.scores / page.scores.max(initial=1e-9)) ** 2
