"""Who shares small-group mail with whom, and how strongly."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tag_core.evidence.profiles import privacy
from tag_core.graph.network import Network

MAX_PARTIES = 50  # a mail between more people ties none of them, so it costs no pairs either


@dataclass(frozen=True)
class Route:
    """How a person is tied to a known subject."""

    subject: int
    go_between: int | None  # None where the two share mail themselves


class Ties:
    """A mail to n recipients adds 1/n to each pair of its parties. A tie is the square root of that sum."""

    def __init__(self, network: Network) -> None:
        self._party = party = network.party
        self.mail_weights = privacy(network) * (party.sum(axis=0) <= MAX_PARTIES)
        small = np.flatnonzero(self.mail_weights)
        rooted = party[:, small] @ sparse.diags_array(np.sqrt(self.mail_weights[small]))
        rooted.indices, rooted.indptr = sparse.safely_cast_index_arrays(rooted, np.int32)
        ties = sparse.csr_array(rooted @ rooted.T)  # the largest thing in memory, so it is changed in place
        ties.data[ties.indices == np.arange(len(network), dtype=np.int32).repeat(np.diff(ties.indptr))] = 0
        ties.eliminate_zeros()
        ties.sort_indices()
        np.sqrt(ties.data, out=ties.data)
        self.strengths: sparse.csr_array = ties  # people by people, symmetric
        self.totals = (ties @ np.ones(len(network), np.float32)).astype(np.float64) + 1e-9

    def route(self, person: int, subjects: np.ndarray) -> Route | None:
        """The likeliest walk of one or two steps from another known subject to this person."""
        subjects = subjects[subjects != person]
        first = (sparse.diags_array(1 / self.totals[subjects]) @ self.strengths[subjects]).tocsc()
        own = self.strengths[[person]]
        onward = sparse.diags_array(np.append(1.0, own.data / self.totals[own.indices]))
        walks = (first[:, np.append(person, own.indices)] @ onward).tocoo()
        if not walks.nnz:
            return None
        best = walks.data.argmax()
        last = int(walks.col[best])
        return Route(int(subjects[walks.row[best]]), int(own.indices[last - 1]) if last else None)

    def shared_mail(self, one: int, other: int) -> np.ndarray:
        """The numbers of the small-group mails that both are party to."""
        mail = np.intersect1d(self._party[[one]].indices, self._party[[other]].indices)
        return mail[self.mail_weights[mail] > 0]
