"""Who is at the centre of the traffic."""

import numpy as np

from tag_core.evidence.evidence import Evidence, standardised
from tag_core.rank.views.view import Expected, Opinion, View
from tag_core.train.settings import TrainSettings


class Busy(View):
    """The total strength of a person's ties and their betweenness (where it is known), in equal parts."""

    reason = "is in touch with many people, or links others who are not in touch"
    expected = Expected(many_ties=0.3, few_ties=1.4, strangers=0.1)
    expected_unaided = Expected(many_ties=0.0, few_ties=1.5, strangers=0.0)

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        names = evidence.centrality.column_names
        between = evidence.log_centralities[:, [name == "betweenness" for name in names]]
        self.opinion = Opinion(
            standardised(np.column_stack([np.log1p(evidence.ties.totals), between])).sum(1)
        )
