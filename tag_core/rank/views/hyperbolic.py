"""The TAG autoencoder as a view, with and without a supervised loss. Torch is imported only to train."""

from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Opinion
from tag_core.train.settings import TrainSettings


class Tag:
    """Reconstruction error and distance to the nearest prototype."""

    guided, needs_text = False, False

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        from tag_core.train.fitting import fit

        self._opinion = Opinion(fit(evidence, settings.autoencoder, settings.seed).scores)

    def __call__(self, guides: Known) -> Opinion:
        return self._opinion


class TagGuided:
    """Nearness to the guides on the ball, after training that draws them together and others away."""

    guided, needs_text = True, False

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self._evidence, self._settings = evidence, settings

    def __call__(self, guides: Known) -> Opinion:
        from tag_core.train.fitting import fit

        settings, subjects = self._settings, guides.subjects if len(guides.subjects) else None
        return Opinion(fit(self._evidence, settings.autoencoder, settings.seed, guides=subjects).scores)
