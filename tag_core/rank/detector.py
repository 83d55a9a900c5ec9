"""A ranking of everyone, from the views that a detector names."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from tag_core.base.errors import TagError
from tag_core.evidence.evidence import Evidence
from tag_core.rank.detectors import VIEWS, VIEWS_OF
from tag_core.rank.roles import Known
from tag_core.rank.surprise import surprise
from tag_core.rank.views.view import Opinion, View, view_class
from tag_core.rank.weighing import combined, expectation, view_weights
from tag_core.train.settings import TrainSettings


@dataclass(frozen=True)
class Ranking:
    scores: np.ndarray
    views: dict[str, Opinion]
    weights: dict[str, float]


class Detector:
    """It prepares each view once, so ranking again with other guides is quick."""

    def __init__(
        self, evidence: Evidence, name: str, settings: TrainSettings, views: tuple[str, ...] | None = None
    ) -> None:
        self.evidence, self.name, self.settings = evidence, name, settings
        self._names = views or VIEWS_OF[name]
        self._prepared: dict[str, View] = {}

    @property
    def guided(self) -> bool:
        return any(VIEWS[name].guided for name in self._names)

    def rank(self, guides: Known) -> Ranking:
        names = [name for name in self._names if len(guides.everyone) or not VIEWS[name].guided]
        if not names:
            raise TagError(f"the detector {self.name} needs a known subject who is in the graph, to guide it")
        if not (names := [name for name in names if view_class(name).can_run(self.evidence)]):
            raise TagError(f"the detector {self.name} needs text, and these messages have none")
        views = {name: self._opinion(name, guides) for name in names}
        if len(views) == 1:
            return Ranking(views[names[0]].scores.astype(np.float64), views, {names[0]: 1.0})
        surprises = np.array([surprise(view.scores) for view in views.values()])
        has_text = self.evidence.has_text or "similar" in names
        priors = [v.expected if len(guides.subjects) else v.expected_unaided for v in map(view_class, names)]
        expected = np.array([expectation(prior, self.evidence, has_text) for prior in priors])
        guided = np.array([VIEWS[name].guided for name in names])
        weights = view_weights(surprises, expected, guided, guides)
        scores = combined(surprises, weights, guided, guides)
        return Ranking(scores, views, dict(zip(names, weights.tolist(), strict=True)))

    def narrowed(self, views: tuple[str, ...]) -> "Detector":
        """A detector of other views, which shares the work that this one has done."""
        other = Detector(self.evidence, self.name, self.settings, views)
        other._prepared = self._prepared
        return other

    def retrained(self, normal: np.ndarray, settings: TrainSettings) -> "Detector":
        """The same detector with its autoencoder trained on these people alone, as the paper does."""
        if "tag" not in self._names:
            return self
        from tag_core.train.fitting import fit

        scores = fit(self.evidence, settings.autoencoder, settings.seed, normal).scores
        other = self.narrowed(self._names)
        other.evidence = replace(self.evidence, ready_scores=self.evidence.ready_scores | {"tag": scores})
        return other

    def _opinion(self, name: str, guides: Known) -> Opinion:
        if name in self.evidence.ready_scores:
            return Opinion(self.evidence.ready_scores[name])
        if name not in self._prepared:
            with threadpool_limits(1):  # sums come out the same on any number of cores
                self._prepared[name] = view_class(name)(self.evidence, self.settings)
        return self._prepared[name](guides)
