"""Standing in the network, from structure alone."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Opinion
from tag_core.train.settings import TrainSettings

VOLUME_DISCOUNT = 0.15


class Standing:
    """Being written to by people who write to well-known people: one step of HITS from the in-degree.

    Writing much, or having one's mailbox collected, brings mail of itself, so mail sent is discounted.
    """

    guided, needs_text = False, False

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        network = evidence.network
        writes_to = network.counts.sign().astype(np.float64)
        reach = writes_to @ writes_to.sum(axis=0)
        self._opinion = Opinion(
            np.log1p(reach @ writes_to / (1 + network.wrote.sum(axis=1)) ** VOLUME_DISCOUNT),
            lambda: np.log1p(reach @ network.wrote) * evidence.privacy,
        )

    def __call__(self, guides: Known) -> Opinion:
        return self._opinion


class InDegree:
    """The baseline: how many people write to a person."""

    guided, needs_text = False, False

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self._opinion = Opinion(evidence.centrality["in_degree"].to_numpy().astype(np.float64))

    def __call__(self, guides: Known) -> Opinion:
        return self._opinion
