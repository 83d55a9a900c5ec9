"""Standing in the network, from structure alone."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.evidence.profiles import privacy
from tag_core.rank.views.view import Expected, Opinion, View
from tag_core.train.settings import TrainSettings

VOLUME_DISCOUNT = 0.15


class Standing(View):
    """Being written to by people who write to well-known people: one step of HITS from the in-degree.

    Writing much, or having one's mailbox collected, brings mail of itself, so mail sent is discounted.
    """

    reason = "is written to by people who write to well-known people"
    mail_reason = "from a well-connected sender"
    expected = Expected(many_ties=0.3, few_ties=0.3, strangers=0.1)
    expected_unaided = Expected(many_ties=1.5, few_ties=0.3, strangers=0.0)

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        network = evidence.network
        writes_to = network.counts.sign().astype(np.float64)
        reach = writes_to @ writes_to.sum(axis=0)
        self.opinion = Opinion(
            np.log1p(reach @ writes_to / (1 + network.wrote.sum(axis=1)) ** VOLUME_DISCOUNT),
            lambda: np.log1p(reach @ network.wrote) * privacy(network),
        )
