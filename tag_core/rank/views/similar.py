"""Who writes and receives mail like that of the known subjects."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.rank.views.view import Expected, GuidedView
from tag_core.train.settings import TrainSettings


class Similar(GuidedView):
    """The cosine between two people's profiles of vectors, plus that between their profiles of words."""

    reason = "writes and receives mail like that of the known subjects"
    mail_reason = "like the known subjects' mail"
    expected = Expected(many_ties=1.6, few_ties=1.8, strangers=2.4)

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        super().__init__(evidence, settings)
        self._profiles = evidence.profiles, evidence.word_profiles

    @staticmethod
    def can_run(evidence: Evidence) -> bool:
        return evidence.has_text or evidence.word_profiles.size > 0

    def nearness(self, guide: int) -> np.ndarray:
        return np.add(*(np.einsum("ij,j->i", profiles, profiles[guide]) for profiles in self._profiles))

    def mail(self, subjects: np.ndarray) -> np.ndarray:
        evidence = self.evidence
        if not evidence.has_text:  # words are kept by person, so they single out no mail
            return np.full(len(evidence.text_rows), np.nan)
        topic = evidence.text_axes @ evidence.profiles[subjects].sum(0).reshape(2, -1).sum(0)
        return evidence.rate_mail(lambda block: (block - evidence.centre) @ topic)
