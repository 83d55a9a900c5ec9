"""Who shares small-group mail with the known subjects."""

import numpy as np

from tag_core.rank.views.view import Expected, GuidedView
from tag_core.rank.votes import Amounts

STEPS, FADING = 4, 0.75  # each step counts for this share of the one before


class Circle(GuidedView):
    """How often a short random walk from a guide passes a person, over ties of shared mail."""

    reason = "shares small-group mail with the known subjects or their close contacts"
    mail_reason = "shared with a known subject"
    follows_ties = True
    voting = Amounts
    expected = Expected(many_ties=2.5, few_ties=1.5, strangers=0.5)

    def nearness(self, guide: int) -> np.ndarray:
        ties = self.evidence.ties
        visits = step = (ties.strengths[[guide]].toarray()[0] / ties.totals[guide]).astype(np.float32)
        for _ in range(STEPS - 1):
            step = ties.strengths @ (FADING * step / ties.totals).astype(np.float32)
            visits = visits + step
        return visits

    def mail(self, subjects: np.ndarray) -> np.ndarray:
        """What a subject wrote shows a tie better than what they were sent."""
        network = self.evidence.network
        shared = network.party[subjects].sum(axis=0) + network.wrote[subjects].sum(axis=0)
        return shared * self.evidence.ties.mail_weights
