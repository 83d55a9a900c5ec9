"""The baseline."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.rank.views.view import Opinion, View
from tag_core.train.settings import TrainSettings


class InDegree(View):
    """How many people write to a person."""

    reason = "is written to by many people"

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self.opinion = Opinion(evidence.centrality["in_degree"].to_numpy().astype(np.float64))
