"""Who has a place in the network like that of the known subjects."""

import numpy as np

from tag_core.evidence.evidence import Evidence, standardised
from tag_core.evidence.points import Points
from tag_core.rank.views.view import Expected, GuidedView
from tag_core.train.settings import TrainSettings

REFERENCE_PEOPLE = 256
DENSITY_FLOOR = 0.05


class Position(GuidedView):
    """Likeness to a guide in counts of mail and contacts. A place that few people have counts for more.

    Subjects may be executives, or strangers whom nobody answers: the guides decide which.
    """

    reason = "has a place in the network like that of the known subjects"
    expected = Expected(many_ties=0.25, few_ties=0.3, strangers=1.0)

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        super().__init__(evidence, settings)
        network = evidence.network
        writes_to = network.counts.sign()
        contacts = (writes_to + writes_to.T).sign()
        counts = [network.wrote, writes_to.T, writes_to, writes_to.multiply(writes_to.T), contacts]
        logs = [np.log1p(matrix.sum(axis=1)) for matrix in counts]
        of_contacts = contacts @ logs[-1] / np.maximum(contacts.sum(axis=1), 1)
        self._places = Points(standardised(np.column_stack([*logs, of_contacts])).astype(np.float32))
        drawn = np.random.default_rng(settings.seed).choice(len(evidence), REFERENCE_PEOPLE)
        self._density = sum(map(self._likeness, drawn)) / REFERENCE_PEOPLE

    def nearness(self, guide: int) -> np.ndarray:
        return self._likeness(guide) / (self._density + DENSITY_FLOOR)

    def _likeness(self, person: int) -> np.ndarray:
        return np.exp(self._places.remoteness(person) / (-2 * self._places.coordinates.shape[1]))
