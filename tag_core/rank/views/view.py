"""The interface of a view."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from tag_core.base.errors import TagError
from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.train.settings import TrainSettings

CLEARED_PULL = 0.25  # how much the cleared guides count against the subjects, all told


@dataclass(frozen=True)
class Opinion:
    scores: np.ndarray  # one per person; higher is more suspect
    mail: Callable[[], np.ndarray] | None = None  # how much each mail drove the scores of its parties


class View:
    """One way to score everyone. `__init__` does all the work that no guide changes."""

    reason: str  # plain words that follow the name of a person who scores high
    mail_reason = ""  # why a mail that drove the score is shown
    guided = False  # whether it needs guides
    needs_text = False
    follows_ties = False  # whether a go-between can explain the score

    opinion: Opinion  # a view that needs no guide sets this, and leaves `__call__` as it is

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        raise TagError("this detector's scores come from a stage of their own: run `dvc repro` in a case")

    def __call__(self, guides: Known) -> Opinion:
        return self.opinion


def view_class(name: str) -> type[View]:
    """The view `in_degree` is the class InDegree in views/in_degree.py."""
    return getattr(import_module(f"{__package__}.{name}"), name.title().replace("_", ""))


def guide_weights(guides: Known, people: int) -> np.ndarray:
    """Positive on subjects, summing to 1, and negative on cleared people."""
    weights = np.zeros(people, np.float32)
    weights[guides.subjects] = 1 / max(len(guides.subjects), 1)
    weights[guides.cleared] = -CLEARED_PULL / max(len(guides.cleared), len(guides.subjects), 1)
    return weights


def without_own_vote(scores: np.ndarray, own: np.ndarray | float, guides: Known) -> np.ndarray:
    """Score each guiding subject by the other guides alone, given their affinity to themselves.

    Where the guides then rank shows how well the view would find subjects like them.
    """
    if (count := len(guides.subjects)) > 1:
        scores[guides.subjects] = (count * scores[guides.subjects] - own) / (count - 1)
    return scores
