"""Random people and random ties, in constant time for each whatever the size of the network."""

import numpy as np
from scipy import sparse


class TieSampler:
    def __init__(self, strengths: sparse.csr_array, seed: int) -> None:
        self._rng, self._others = np.random.default_rng(seed), strengths.indices
        self._edges = np.zeros(strengths.nnz + 1)  # tie k spans the edges k to k + 1
        self._edges[1:] = strengths.data
        self._edges.cumsum(out=self._edges)
        self._spans = self._edges[strengths.indptr]  # and so do a person's ties
        self._tied = np.flatnonzero(np.diff(strengths.indptr))

    def people(self, count: int) -> np.ndarray:
        """Each person who has a tie is as likely as any other."""
        return self._rng.choice(self._tied, count)

    def contacts(self, people: np.ndarray) -> np.ndarray:
        """One contact of each of these people, who all have ties. A stronger tie is likelier."""
        low, high = self._spans[people], self._spans[people + 1]
        spots = np.minimum(self._rng.uniform(low, high), np.nextafter(high, 0))
        return self._others[self._edges.searchsorted(spots, "right") - 1]
