"""Who lies near the known subjects in the space of the trained network."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.rank.views.view import Expected, GuidedView
from tag_core.train.settings import TrainSettings


class Nearby(GuidedView):
    """The network was trained, without labels, to place people close together if they are tied."""

    reason = "moves in the same circles as the known subjects, judging by contacts, topics and dates"
    follows_ties = True
    expected = Expected(many_ties=3.4, few_ties=0.3, strangers=0.4)

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        super().__init__(evidence, settings)
        if (points := evidence.points) is None:
            from tag_core.train.ties.fitting import fit_ties

            points = fit_ties(evidence, settings.ties, settings.seed).points
        self._points = points

    def nearness(self, guide: int) -> np.ndarray:
        return -self._points.remoteness(guide)
