"""Who shares small-group mail with the known subjects or their close contacts."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Opinion, View, guide_weights, without_own_vote
from tag_core.train.settings import TrainSettings

POPULARITY_DISCOUNT = 0.35


class Circle(View):
    """Where a walk of one or two steps from a guide ends, over ties of shared mail.

    Every guide starts the same weight of walks, so a quiet guide's ring counts as much as a busy one's.
    """

    reason = "shares small-group mail with the known subjects or their close contacts"
    mail_reason = "shared with a known subject"
    guided = True
    follows_ties = True

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self._network, self._weights = evidence.network, evidence.ties.mail_weights
        self._ties, self._strength = evidence.ties.strengths, evidence.ties.totals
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
