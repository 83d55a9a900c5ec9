"""Unusual content, corrected for how much mail there is."""

import numpy as np

from tag_core.evidence.evidence import Evidence
from tag_core.rank.views.view import Expected, Opinion, View
from tag_core.train.settings import TrainSettings

RIDGE = 0.01  # of the mean variance
ORDINARY_MAIL = 0.5  # everyone's mean includes this much mail that is not unusual at all
OUTSIDER_WEIGHT = 0.01


class Content(View):
    """How far what a person writes lies, on average, from the mail of those who both send and receive.

    Each text is judged alone, by its Mahalanobis distance. The distance of a person's mean text would
    grow as their mail gets scarce; the mean of the distances does not.
    """

    reason = "has mail that is unusual in content, for the amount of it"
    mail_reason = "unusual in content"
    expected = Expected(many_ties=0.05, few_ties=0.05, strangers=2.5)
    expected_unaided = Expected(many_ties=0.0, few_ties=0.0, strangers=1.5)

    @staticmethod
    def can_run(evidence: Evidence) -> bool:
        return evidence.has_text

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        network = evidence.network
        usual = (
            np.diff(network.received.indptr) > 0
        ) @ network.wrote @ evidence.text_of_mail + OUTSIDER_WEIGHT
        centre, covariance = evidence.moments(usual)
        variances, axes = np.linalg.eigh(covariance)
        whiten = (axes / np.sqrt(variances.clip(0) + RIDGE * variances.mean() + 1e-9)).astype(np.float32)
        mail = evidence.rate_mail(lambda block: np.log1p(np.square((block - centre) @ whiten).sum(1)))
        mail = (mail - np.nanmean(mail)) / max(np.nanstd(mail), 1e-9)
        weights = network.wrote if network.wrote.nnz else network.party  # nobody writes a report
        scores = weights @ np.nan_to_num(mail) / (weights @ np.isfinite(mail) + ORDINARY_MAIL)
        self.opinion = Opinion(scores, lambda: mail)
