"""Who shares small-group mail with the known subjects."""

import numpy as np
from scipy import sparse

from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Opinion, guide_weights, without_own_vote
from tag_core.train.settings import TrainSettings

MAX_PARTIES = 50  # a mail between more people ties none of them, so it costs no pairs either
POPULARITY_DISCOUNT = 0.35


class Circle:
    """Where a walk of one or two steps from a guide ends, over ties of shared mail.

    Every guide starts the same weight of walks, so a quiet guide's ring counts as much as a busy one's.
    """

    guided, needs_text = True, False

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self._network, party = evidence.network, evidence.network.party
        self._weights = evidence.privacy * (party.sum(axis=0) <= MAX_PARTIES)
        small = party[:, np.flatnonzero(self._weights)]
        shared = small @ sparse.diags_array(self._weights[self._weights > 0]) @ small.T
        self._ties = sparse.csr_array(sparse.triu(shared, 1) + sparse.tril(shared, -1)).sqrt()
        self._strength = self._ties.sum(axis=1, dtype=np.float64) + 1e-9
        self._discount = (self._strength + np.median(self._strength)) ** POPULARITY_DISCOUNT

    def __call__(self, guides: Known) -> Opinion:
        ties, strength, own = self._ties, self._strength, guides.subjects
        start = guide_weights(guides, len(strength))
        first = ties @ (start / strength)
        returning = ties[own].power(2) @ (1 / strength) / strength[own]
        walks = without_own_vote(first + ties @ (first / strength), returning, guides)

        def mail() -> np.ndarray:  # what a guide wrote shows a tie better than what they were sent
            return (start @ self._network.party + start @ self._network.wrote) * self._weights

        return Opinion(walks / self._discount, mail)
