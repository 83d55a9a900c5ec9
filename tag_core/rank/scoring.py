"""Everyone's scores and roles, as the tables that calibration and the report read."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from tag_core.rank.detector import Detector
from tag_core.rank.labels import Label, resolve_labels
from tag_core.rank.roles import Known, assign_roles


@dataclass(frozen=True)
class Scored:
    people: pa.Table  # score, label, role, and `<view>_score` for each view
    notes: dict[str, str]  # the detector's name, and each view's weight
    mail: pa.Table  # for each view that can point at mail, how much each mail drove it
    labels: dict[str, Any]  # their counts, and those of people who are not in the graph


def score_people(detector: Detector, labels: Sequence[Label], decisions: Sequence[Label]) -> Scored:
    people = detector.evidence.network.people
    labelled, known = resolve_labels(labels, people), resolve_labels([*labels, *decisions], people)
    decided = (np.setdiff1d(known.subjects, labelled.subjects), np.setdiff1d(known.cleared, labelled.cleared))
    roles = assign_roles(
        len(people),
        Known(labelled.subjects, labelled.cleared),
        Known(*decided),
        detector.guided,
        detector.settings,
    )
    ranking = detector.rank(roles.guides)
    label = np.full(len(people), None)
    label[known.subjects], label[known.cleared] = "subject", "cleared"
    columns = {
        "score": ranking.scores,
        "label": pa.array(label, pa.string()),
        "role": roles.column(len(people)),
        **{f"{name}_score": view.scores for name, view in ranking.views.items()},
    }
    return Scored(
        pa.table(columns),
        {"detector": detector.name, "weights": json.dumps(ranking.weights)},
        pa.table({name: view.mail().astype(np.float32) for name, view in ranking.views.items() if view.mail}),
        {
            "subjects": len(known.subjects),
            "cleared": len(known.cleared),
            "guides": len(roles.guides.subjects),
            "absent": list(dict.fromkeys(label.person for label in known.absent)),
        },
    )
