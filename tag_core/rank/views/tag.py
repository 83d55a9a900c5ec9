"""The TAG autoencoder as a view. Torch is imported only to train."""

from tag_core.evidence.evidence import Evidence
from tag_core.rank.views.view import Opinion, View
from tag_core.train.settings import TrainSettings


class Tag(View):
    """Reconstruction error and distance to the nearest prototype."""

    reason = "fits the usual patterns of contacts and text badly"

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        from tag_core.train.fitting import fit

        self.opinion = Opinion(fit(evidence, settings.autoencoder, settings.seed).scores)
