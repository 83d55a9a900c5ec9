"""Everything that a view may know of people, none of which comes from labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy import sparse
from threadpoolctl import threadpool_limits

from tag_core.evidence.points import Points
from tag_core.evidence.profiles import add_pooled, axes_for, pooled_profiles
from tag_core.evidence.ties import Ties
from tag_core.graph.network import Network, tally

WHITENING = 0.25  # an axis is divided by this power of its variance, so that a few topics do not rule


def standardised(columns: np.ndarray) -> np.ndarray:
    columns = columns.astype(np.float64)
    return (columns - columns.mean(0)) / np.maximum(columns.std(0), 1e-9)


@dataclass(frozen=True)
class Evidence:
    network: Network
    centrality: pa.Table
    text_rows: np.ndarray  # for each mail, its row among the vectors, or -1
    vector_blocks: Callable[[], Iterable[np.ndarray]]  # called for each pass, so none need stay in memory
    ready_scores: dict[str, np.ndarray] = field(default_factory=dict)  # of views computed by other steps
    load_words: Callable[[], np.ndarray | None] = lambda: None  # gives `word_profiles`, once they are needed
    points: Points | None = None  # without them, a view that needs them trains the network itself

    @classmethod
    def of_graph(cls, network: Network, load_words: Callable[[], np.ndarray | None]) -> "Evidence":
        """Without vectors, and with only the centralities that cost nothing."""
        writes_to = network.counts.sign().astype(np.int32)
        degrees = pa.table({"in_degree": writes_to.sum(axis=0), "out_degree": writes_to.sum(axis=1)})
        return cls(network, degrees, np.full(network.mail.num_rows, -1), list, load_words=load_words)

    def __len__(self) -> int:
        return len(self.network)

    @cached_property
    def has_text(self) -> bool:
        return bool((self.text_rows >= 0).any())

    @property
    def log_centralities(self) -> np.ndarray:
        """One column for each centrality, in units of its mean and then on a log scale."""
        columns = np.column_stack([column.to_numpy() for column in self.centrality.columns])
        return np.log1p(columns / np.maximum(columns.mean(0), 1e-30))

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.network)

    @cached_property
    def mutual_share(self) -> float:
        """The share of mail that goes to someone who also writes to its sender."""
        source, target, mail = (column.to_numpy() for column in self.network.links.columns)
        if not len(mail):
            return 0.0
        return np.count_nonzero(np.bincount(mail, self.network.counts[target, source])) / len(self.text_rows)

    @cached_property
    def text_size(self) -> int:
        return next((block.shape[1] for block in self.vector_blocks()), 1)

    @cached_property
    def centre(self) -> np.ndarray:
        """The mean vector of the distinct texts."""
        return np.sum([block.sum(0) for block in self.vector_blocks()], 0) / self.text_of_mail.shape[1]

    @cached_property
    def profiles(self) -> np.ndarray:
        """Each person's profile on `text_axes`. Without text it has no columns."""
        if not self.has_text:
            return np.empty((len(self), 0), np.float32)
        blocks = ((block - self.centre) @ self.text_axes for block in self.vector_blocks())
        with threadpool_limits(1):
            return pooled_profiles(self.network, self.text_of_mail, blocks, self.text_axes.shape[1])

    @cached_property
    def word_profiles(self) -> np.ndarray:
        words = self.load_words()
        return np.empty((len(self), 0), np.float32) if words is None else words

    @cached_property
    def text_axes(self) -> np.ndarray:
        """The directions in which the vectors vary most, as columns with the strongest first."""
        with threadpool_limits(1):  # sums come out the same on any number of cores
            variances, axes = np.linalg.eigh(self.moments(np.ones(self.text_of_mail.shape[1]))[1])
        axes /= np.maximum(variances / max(variances[-1], 1e-9), 1e-3) ** WHITENING
        return axes[:, ::-1][:, : axes_for(len(self))].astype(np.float32)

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

    def pool(self, weights: sparse.csr_array) -> np.ndarray:
        """For each row of weights over the distinct texts, the weighted sum of their vectors."""
        total = np.zeros((weights.shape[0], self.text_size), np.float32)
        by_text = weights.astype(np.float32).tocsc()
        for texts, block in self.blocks():
            add_pooled(total, by_text[:, texts], block)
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
