"""The interface of a view."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import numpy as np

from tag_core.base.errors import TagError
from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.votes import Votes
from tag_core.train.settings import TrainSettings


@dataclass(frozen=True)
class Opinion:
    scores: np.ndarray  # one per person; higher is more suspect
    mail: Callable[[], np.ndarray] | None = None  # how much each mail drove the scores of its parties


@dataclass(frozen=True)
class Expected:
    """How many standard deviations high a subject is expected to lie in a view, before any is seen."""

    many_ties: float = 1.0  # in a large or close-knit network, such as a firm
    few_ties: float = 1.0  # in a small and sparse one, such as a police file
    strangers: float = 1.0  # in a heap of mail that is seldom answered


class View:
    """One way to score everyone. `__init__` does all the work that no guide changes, and sets `opinion`."""

    reason: str  # plain words that follow the name of a person who scores high
    mail_reason = ""  # why a mail that drove the score is shown
    follows_ties = False  # whether a go-between can explain the score
    expected = Expected()
    expected_unaided = Expected(0.1, 0.1, 0.1)  # the same, where no subject is known
    opinion: Opinion

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        raise TagError("this detector's scores come from a stage of their own: run `dvc repro` in a case")

    @staticmethod
    def can_run(evidence: Evidence) -> bool:
        """False for a view of text, where there is none."""
        return True

    def __call__(self, guides: Known) -> Opinion:
        return self.opinion


class GuidedView(View):
    """A view that says how near people are to one another, and lets the guides vote."""

    voting = Votes

    def __init__(self, evidence: Evidence, settings: TrainSettings) -> None:
        self.evidence, self._votes = evidence, self.voting(self.nearness, len(evidence))

    def nearness(self, guide: int) -> np.ndarray:
        """Everyone's nearness to one person. With `Votes`, only the order counts."""
        raise NotImplementedError

    def mail(self, subjects: np.ndarray) -> np.ndarray:
        """For a view with a `mail_reason`: how strongly each mail links its parties to these subjects."""
        raise NotImplementedError

    def __call__(self, guides: Known) -> Opinion:
        mail = partial(self.mail, guides.subjects) if self.mail_reason else None
        return Opinion(self._votes.scores(guides), mail)


def view_class(name: str) -> type[View]:
    """The view `in_degree` is the class InDegree in views/in_degree.py."""
    return getattr(import_module(f"{__package__}.{name}"), name.title().replace("_", ""))
