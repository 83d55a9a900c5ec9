"""Everything that a view may know of people, none of which comes from labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy import sparse

from tag_core.evidence.ties import Ties
from tag_core.graph.network import Network, tally


def standardised(columns: np.ndarray) -> np.ndarray:
    columns = columns.astype(np.float64)
    return (columns - columns.mean(0)) / np.maximum(columns.std(0), 1e-9)


def _unit(rows: np.ndarray) -> np.ndarray:
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-3)[:, None]
    return rows


@dataclass(frozen=True)
class Evidence:
    network: Network
    centrality: pa.Table
    text_rows: np.ndarray  # for each mail, its row among the vectors, or -1
    vector_blocks: Callable[[], Iterable[np.ndarray]]  # called for each pass, so none need stay in memory
    ready_scores: dict[str, np.ndarray] = field(default_factory=dict)  # of views computed by other steps

    def __len__(self) -> int:
        return len(self.network)

    @property
    def has_text(self) -> bool:
        return bool((self.text_rows >= 0).any())

    @cached_property
    def privacy(self) -> np.ndarray:
        """Each mail's weight: 1 for a mail to one person, and next to nothing for a broadcast."""
        return 1 / np.maximum(self.network.mail["audience"].to_numpy(), 1).astype(np.float32)

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.network)

    @cached_property
    def mutual_share(self) -> float:
        """The share of mail that goes to someone who also writes to its sender."""
        source, target, mail = (column.to_numpy() for column in self.network.links.columns)
        if not len(mail):
            return 0.0
        return len(np.unique(mail[self.network.counts[target, source] > 0])) / len(self.text_rows)

    @cached_property
    def text_size(self) -> int:
        return next((block.shape[1] for block in self.vector_blocks()), 1)

    @cached_property
    def centre(self) -> np.ndarray:
        """The mean vector of the distinct texts."""
        return np.sum([block.sum(0) for block in self.vector_blocks()], 0) / self.text_of_mail.shape[1]

    @cached_property
    def profiles(self) -> np.ndarray:
        """Per person, how the mail that they write and receive departs from the centre, side by side.

        Each row has unit length, or is zero without text.
        """
        halves = np.zeros((len(self), 2, self.text_size), np.float32)
        for side, mail in enumerate((self.network.wrote, self.network.received)):
            weights = mail @ sparse.diags_array(np.sqrt(self.privacy)) @ self.text_of_mail
            _unit(self.pool(weights, self.centre, halves[:, side]))
        return _unit(halves.reshape(len(self), -1))

    @cached_property
    def text_of_mail(self) -> sparse.csr_array:
        """Mail by distinct text: 1 where the mail has that text."""
        mail = np.flatnonzero(self.text_rows >= 0)
        return tally(mail, self.text_rows[mail], (len(self.text_rows), self.text_rows.max(initial=-1) + 1))

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        start = 0
        for block in self.vector_blocks():
            yield slice(start, start + len(block)), block
            start += len(block)

    def pool(
        self, weights: sparse.csr_array, origin: np.ndarray | float = 0.0, total: np.ndarray | None = None
    ) -> np.ndarray:
        """For each row of weights over the distinct texts, the weighted sum of their vectors less `origin`.

        The sums are added to `total`, if it is given.
        """
        if total is None:
            total = np.zeros((weights.shape[0], self.text_size), np.float32)
        by_text = weights.astype(np.float32).tocsc()
        for texts, block in self.blocks():
            part = by_text[:, texts]
            rows, places = np.unique(part.indices, return_inverse=True)
            part = sparse.csc_array((part.data, places, part.indptr), shape=(len(rows), len(block)))
            total[rows] += part @ (block - origin)
        return total

    def moments(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and covariance of the distinct texts' vectors, under these weights."""
        shares = (weights / weights.sum()).astype(np.float32)
        shift, scatter = np.zeros(len(self.centre)), np.zeros((len(self.centre),) * 2)
        for texts, block in self.blocks():
            scaled = (block - self.centre) * (root := np.sqrt(shares[texts]))[:, None]
            shift += root @ scaled
            scatter += scaled.T @ scaled
        return (self.centre + shift).astype(np.float32), scatter - np.outer(shift, shift)

    def rate_mail(self, rate: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Each mail's `rate` of its text's vector; NaN for mail without text."""
        rates = np.concatenate([*(rate(block) for block in self.vector_blocks()), [np.nan]])
        return rates[self.text_rows]
