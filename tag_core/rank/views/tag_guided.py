"""The TAG autoencoder as a view, with and without a supervised loss. Torch is imported only to train."""

from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Opinion, View
from tag_core.train.settings import TrainSettings


class TagGuided(View):
    """Nearness to the guides on the ball, after training that draws them together and others away."""

    reason = "lies near the known subjects in TAG's hyperbolic embedding"
    guided = True

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self._evidence, self._settings = evidence, settings

    def __call__(self, guides: Known) -> Opinion:
        from tag_core.train.fitting import fit

        settings, subjects = self._settings, guides.subjects if len(guides.subjects) else None
        return Opinion(fit(self._evidence, settings.autoencoder, settings.seed, guides=subjects).scores)
