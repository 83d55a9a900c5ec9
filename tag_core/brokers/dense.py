"""Embed(d): every person has an entry for every community."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tag_core.base.errors import TagError
from tag_core.brokers.descent import RADIUS, TOUCHING
from tag_core.brokers.entries import ENTRY
from tag_core.brokers.pairs import Pairs, balance

MAX_ENTRIES = 100_000_000  # the descent holds about 40 bytes for each
_BATCH = 2**16  # entries compared at once


@dataclass(frozen=True)
class DenseEmbedding:
    vectors: np.ndarray

    @classmethod
    def start(cls, parts: np.ndarray) -> Self:
        shape = len(parts), int(parts.max()) + 1
        if shape[0] * shape[1] > MAX_ENTRIES:
            raise TagError(
                f"{shape[0]:,} people by {shape[1]:,} communities is over the dense form's limit of "
                f"{MAX_ENTRIES:,} entries: set brokers.form to reduced"
            )
        vectors = np.zeros(shape, np.float32)
        vectors[np.arange(len(parts)), parts] = RADIUS
        return cls(vectors)

    def objective(self, contacts: Pairs, strangers: Pairs) -> float:
        return _objective(self._distances(contacts), self._distances(strangers), balance(contacts, strangers))

    def gradient(self, contacts: Pairs, strangers: Pairs) -> tuple[float, np.ndarray]:
        apart, alpha = self._distances(strangers), balance(contacts, strangers)
        repulsion = np.where(apart > TOUCHING, 2 - 2 / np.maximum(apart, TOUCHING), 0)
        forces = 2 * contacts.matrix() + strangers.matrix(alpha * repulsion)
        gradient = forces.sum(axis=1)[:, None] * self.vectors - forces @ self.vectors
        return _objective(self._distances(contacts), apart, alpha), gradient

    def stepped(self, gradient: np.ndarray, steps: np.ndarray) -> tuple[Self, float]:
        moved = np.maximum(self.vectors - steps[:, None] * gradient, 0)
        moved *= RADIUS / np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), RADIUS)
        slope = float(np.einsum("ij,ij->", gradient, moved - self.vectors))
        return replace(self, vectors=moved.astype(np.float32)), slope

    def entries(self) -> np.ndarray:
        rows = np.empty(self.vectors.shape, ENTRY)
        rows["axis"] = np.argsort(-self.vectors, axis=1, kind="stable")
        rows["value"] = np.take_along_axis(self.vectors, rows["axis"], axis=1)
        return rows

    def _distances(self, pairs: Pairs) -> np.ndarray:
        people = np.repeat(np.arange(pairs.people), pairs.degrees)
        squares = np.empty(len(people))
        size = max(1, _BATCH // self.vectors.shape[1])
        for first in range(0, len(people), size):
            batch = slice(first, first + size)
            gaps = self.vectors[people[batch]] - self.vectors[pairs.others[batch]]
            squares[batch] = np.einsum("ij,ij->i", gaps, gaps)
        return np.sqrt(squares)


def _objective(together: np.ndarray, apart: np.ndarray, alpha: float) -> float:
    return float(np.sum(together**2) + alpha * np.sum((1 - apart) ** 2)) / 2  # each pair is listed twice
