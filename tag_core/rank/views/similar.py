"""Who writes and receives mail like that of the known subjects."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Opinion, View, guide_weights, without_own_vote
from tag_core.train.settings import TrainSettings


class Similar(View):
    """The mean cosine between a person's text profile and those of the guides."""

    reason = "writes and receives mail like that of the known subjects"
    mail_reason = "like the known subjects' mail"
    guided = True
    needs_text = True

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self._evidence = evidence

    def __call__(self, guides: Known) -> Opinion:
        evidence, profiles = self._evidence, self._evidence.profiles
        direction = guide_weights(guides, len(profiles)) @ profiles
        scores = without_own_vote(profiles @ direction, np.square(profiles[guides.subjects]).sum(1), guides)
        topic = direction.reshape(2, -1).sum(0)  # written and received alike
        return Opinion(scores, lambda: evidence.rate_mail(lambda block: (block - evidence.centre) @ topic))
