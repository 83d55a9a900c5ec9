"""Everyone's scores and roles, as the tables that calibration and the report read."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.rank.assigning import assign_roles
from tag_core.rank.casebook import Casebook, Standings
from tag_core.rank.detector import Detector, Ranking
from tag_core.rank.roles import Roles
from tag_core.rank.roll import Roll

BEFORE_REVIEW = "score_before_review"


@dataclass(frozen=True)
class Scored:
    detector: str
    ranking: Ranking
    roles: Roles
    before_review: np.ndarray | None  # the scores from the first guides alone, once review has added others
    absent: list[str]  # labelled, but not in the graph

    @cached_property
    def people(self) -> pa.Table:
        """Score, label, role, and `<view>_score` for each view."""
        scores, known = self.ranking.scores, self.roles.known
        label = np.full(len(scores), None)
        label[known.subjects], label[known.cleared] = "subject", "cleared"
        views = {f"{name}_score": view.scores for name, view in self.ranking.views.items()}
        if self.before_review is not None:
            views[BEFORE_REVIEW] = self.before_review
        role = self.roles.column(len(scores))
        return pa.table({"score": scores, "label": pa.array(label, pa.string()), "role": role, **views})

    @cached_property
    def mail(self) -> pa.Table:
        """For each view that can point at mail, how much each mail drove it. This may read every vector."""
        views = self.ranking.views.items()
        return pa.table({name: view.mail().astype(np.float32) for name, view in views if view.mail})

    @property
    def weights(self) -> dict[str, float]:
        return self.ranking.weights

    @property
    def notes(self) -> dict[str, str]:
        """What is stored beside `people`."""
        return {"detector": self.detector, "weights": json.dumps(self.weights), "roles": self.roles.to_json()}

    @property
    def labels(self) -> dict[str, Any]:
        return {
            "subjects": len(self.roles.known.subjects),
            "cleared": len(self.roles.known.cleared),
            "guides": len(self.roles.guides.subjects),
            "absent": self.absent,
        }


def first_leads(scores: np.ndarray, roles: Roles, most: int = 50) -> np.ndarray:
    """The unlabelled people whom a reader of this ranking meets first."""
    order = np.argsort(-scores, kind="stable")
    return order[~np.isin(order, roles.known.everyone)][:most]


def scores_before_review(detector: Detector, roles: Roles) -> np.ndarray | None:
    """A ranking that no decision has touched, however the investigator came to make it."""
    if roles.first_guides is None:
        return None
    try:
        return detector.rank(roles.first_guides).scores
    except TagError:  # the detector needs a guide and had none, so it told nobody apart
        return np.zeros(len(detector.evidence))


def score_people(detector: Detector, casebook: Casebook) -> Scored:
    standings = Standings(casebook, Roll(detector.evidence.network.people))
    roles = assign_roles(standings, detector.guided, detector.settings)
    ranking = detector.rank(roles.guides)
    return Scored(detector.name, ranking, roles, scores_before_review(detector, roles), standings.absent())
