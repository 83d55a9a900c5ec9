"""Simulated reviews. Each starts from one relevant message, and reads batches that grow by a tenth."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from tag_core.review.collection import Collection
from tag_core.review.matters import Matter, Matters
from tag_core.review.review import Review, start_matter

Step = Callable[[list[int], int], list[int]]  # from the batch just read, and a size, to the next batch


def needed(relevant: np.ndarray, recall: float) -> int:
    return int(np.ceil(recall * relevant.sum()))


def read_until(step: Step, relevant: np.ndarray, first: int, recall: float) -> list[int]:
    """The messages read, up to the one with which this recall is reached."""
    read, batch, size = [first], [first], 1
    while relevant[read].sum() < needed(relevant, recall):
        read += (batch := step(batch, size))
        size += -(-size // 10)
    return read[: int(np.searchsorted(np.cumsum(relevant[read]), needed(relevant, recall))) + 1]


def reviews(collection: Collection) -> Iterator[Review]:
    """Fresh matters, with their marks in files as a user's are."""
    while True:
        with tempfile.TemporaryDirectory() as folder:
            yield start_matter(Matters(Path(folder, "matters")), collection, Matter("topic"))


def mark_truly(review: Review, rows: list[int], relevant: np.ndarray) -> None:
    for grade, truth in (("relevant", True), ("irrelevant", False)):
        review.mark([row for row in rows if relevant[row] == truth], grade, who="simulation")


def tag_step(review: Review, relevant: np.ndarray) -> Step:
    def step(batch: list[int], size: int) -> list[int]:
        mark_truly(review, batch, relevant)
        return [offer.row for offer in review.next(size)]

    return step


def tf_idf(texts: Iterable[str]) -> sparse.csr_matrix:
    return TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)


def baseline_step(matrix: sparse.csr_matrix, relevant: np.ndarray, seed: int) -> Step:
    """AutoTAR: logistic regression on TF-IDF, with 100 random unread messages taken as irrelevant."""
    unread, random = np.ones(len(relevant), bool), np.random.default_rng(seed)

    def step(batch: list[int], size: int) -> list[int]:
        unread[batch] = False
        read, left = np.flatnonzero(~unread), np.flatnonzero(unread)
        rows = np.concatenate([read, random.choice(left, min(100, len(left)), replace=False)])
        model = LogisticRegression(solver="liblinear").fit(matrix[rows], (relevant & ~unread)[rows])
        return left[np.argsort(-model.decision_function(matrix)[left])[:size]].tolist()

    return step
