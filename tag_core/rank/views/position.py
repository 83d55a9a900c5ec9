"""Who has a place in the network like that of the known subjects."""

import numpy as np

from tag_core.evidence.evidence import Evidence, standardised
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Opinion, View, guide_weights, without_own_vote
from tag_core.train.settings import TrainSettings

REFERENCE_PEOPLE = 256
DENSITY_FLOOR = 0.05


class Position(View):
    """How much denser the guides lie around a person than everyone does, by counts of mail and contacts.

    Subjects may be executives, or strangers whom nobody answers: the guides decide which.
    """

    reason = "has a place in the network like that of the known subjects"
    guided = True

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        network = evidence.network
        writes_to = network.counts.sign()
        contacts = (writes_to + writes_to.T).sign()
        counts = [network.wrote, writes_to.T, writes_to, writes_to.multiply(writes_to.T), contacts]
        logs = [np.log1p(matrix.sum(axis=1)) for matrix in counts]
        of_contacts = contacts @ logs[-1] / np.maximum(contacts.sum(axis=1), 1)
        self._places = standardised(np.column_stack([*logs, of_contacts])).astype(np.float32)
        drawn = np.random.default_rng(settings.seed).choice(len(evidence), REFERENCE_PEOPLE)
        self._density = self._nearness(np.bincount(drawn, minlength=len(evidence)) / REFERENCE_PEOPLE)

    def __call__(self, guides: Known) -> Opinion:
        nearness = self._nearness(guide_weights(guides, len(self._places)))
        return Opinion(without_own_vote(nearness, 1.0, guides) / (self._density + DENSITY_FLOOR))

    def _nearness(self, weights: np.ndarray) -> np.ndarray:
        total = np.zeros(len(self._places))
        for person in np.flatnonzero(weights):
            gaps = self._places - self._places[person]
            total += weights[person] * np.exp(np.einsum("ij,ij->i", gaps, gaps) / (-2 * gaps.shape[1]))
        return total
