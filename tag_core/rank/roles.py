"""Who guides the ranking and who calibrates it. Nobody does both."""

import json
from dataclasses import asdict, dataclass, field

import numpy as np
import pyarrow as pa

from tag_core.train.settings import TrainSettings


def _nobody() -> np.ndarray:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Known:
    """People, by number, whose status the investigator has given."""

    subjects: np.ndarray = field(default_factory=_nobody)
    cleared: np.ndarray = field(default_factory=_nobody)

    @property
    def everyone(self) -> np.ndarray:
        return np.union1d(self.subjects, self.cleared)


@dataclass(frozen=True)
class Roles:
    known: Known  # everyone who is labelled, with a role or without
    guides: Known  # all that a view may see
    calibrators: Known  # a view sees them as unlabelled, exactly as it sees unknown subjects
    first_guides: Known | None = None  # those from before the review, once it has added others
    draw_size: int = 0  # how many cleared people the random draw needs, if there is one
    undecided: np.ndarray = field(default_factory=_nobody)  # drawn people who still need a decision
    fixed: bool = False  # whether the roles are on record, so that new labels only guide
    unaccounted: str = ""  # where a decision stands that is older than the record, so that nobody calibrates

    def column(self, people: int) -> pa.Array:
        role = np.full(people, None)
        role[self.guides.everyone], role[self.calibrators.everyone] = "guide", "calibration"
        return pa.array(role, pa.string())

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=np.ndarray.tolist)

    @classmethod
    def from_json(cls, text: str) -> "Roles":
        def restored(fields: dict) -> dict | Known:
            fields = {k: np.array(v, np.int64) if isinstance(v, list) else v for k, v in fields.items()}
            return Known(**fields) if "subjects" in fields else fields

        return cls(**json.loads(text, object_hook=restored))


def share_out(subjects: np.ndarray, guided: bool, settings: TrainSettings) -> Roles:
    """Of subjects who stand in a random order, the first few guide and the rest calibrate."""
    guiding = settings.guides if guided else 0
    if guiding and len(subjects) - guiding < settings.min_calibrators:
        guiding = len(subjects)
    guides, calibrators = (Known(np.sort(group)) for group in np.split(subjects, [guiding]))
    return Roles(Known(np.sort(subjects)), guides, calibrators)
