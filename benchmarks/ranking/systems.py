"""Every ranking that the benchmark compares, by name."""

from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from benchmarks.ranking import baselines
from benchmarks.ranking.measures import Rank
from tag_core.evidence.evidence import Evidence
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import PROVISIONAL, VIEWS_OF
from tag_core.rank.roles import Known
from tag_core.rank.views.view import view_class
from tag_core.train.settings import TieSettings, TrainSettings

VIEWS = VIEWS_OF["default"]
NETWORKS = {
    "no edge text": TieSettings(edge_text=False),
    **{
        f"{geometry} {size}": TieSettings(geometry=geometry, size=size)
        for size in (2, 8, 32)
        for geometry in ("euclidean", "hyperbolic")
    },
}
TABLES = {
    "baselines": ["default", "released", "provisional", "degree", "pagerank"],
    "pygod": [f"PyGOD {name}" for name in baselines.PYGOD],
    "views": ["default", *VIEWS, *(f"default without {view}" for view in VIEWS)],
    "network": [
        "nearby",
        *(f"nearby, {name}" for name in NETWORKS),
        "radius",
        "default",
        *(f"default, {name}" for name in ("no edge text", "euclidean 32", "hyperbolic 32")),
    ],
    "loop": ["default", "default, never ranked again", "default, cleared people ignored", "released"],
}


class Systems:
    """The rankings of one data set. Each is None where it cannot be run."""

    def __init__(self, evidence: Evidence, checkout: Path | None, stack: ExitStack) -> None:
        self._evidence, self._checkout, self._stack = evidence, checkout, stack
        self._default = Detector(evidence, "default", TrainSettings())
        self._variants: dict[str, Evidence] = {}

    @cached_property
    def _released(self) -> Rank | None:
        if not self._checkout:
            return None
        return self._stack.enter_context(baselines.released(self._evidence, self._checkout))

    def __getitem__(self, name: str) -> Rank | None:
        evidence, default = self._evidence, _scores(self._default)
        match name.replace(",", "").split(" ", 1):
            case ["released"]:
                return self._released
            case ["degree"]:
                return baselines.degree(evidence)
            case ["pagerank"]:
                return baselines.personalised_pagerank(evidence)
            case ["PyGOD", model]:
                return baselines.pygod(evidence, model) if find_spec("pygod") else None
            case ["provisional"]:
                bare = Evidence.of_graph(evidence.network, evidence.load_words)
                return _scores(Detector(bare, name, TrainSettings(), PROVISIONAL))
            case ["radius"]:  # on the ball, the nearer to the centre the higher
                points = self._trained("hyperbolic 8").points
                return (lambda guides: -(points.coordinates**2).sum(1)) if points else None
            case ["default"]:
                return default
            case ["default", "never ranked again"]:
                return baselines.never_ranked_again(default)
            case ["default", "cleared people ignored"]:
                return lambda guides: default(Known(guides.subjects))
            case [detector, variant] if variant in NETWORKS:
                if not (NETWORKS[variant].edge_text or evidence.has_text):
                    return None
                return _scores(Detector(self._trained(variant), detector, TrainSettings()))
            case ["default", without]:
                return _scores(self._default.narrowed(tuple(v for v in VIEWS if f"without {v}" != without)))
        return _scores(self._default.narrowed((name,))) if view_class(name).can_run(evidence) else None

    def _trained(self, variant: str) -> Evidence:
        from tag_core.train.ties.fitting import fit_ties

        if variant not in self._variants:
            points = fit_ties(self._evidence, NETWORKS[variant], 0).points
            self._variants[variant] = replace(self._evidence, points=points)
        return self._variants[variant]


def _scores(detector: Detector) -> Rank:
    return lambda guides: detector.rank(guides).scores
