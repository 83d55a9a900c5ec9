"""Who guides the model and who calibrates it. Nobody does both."""

from dataclasses import dataclass, field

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
    guides: Known  # all that a view may see
    calibrators: Known  # these sit unlabelled among everyone else, exactly as unknown subjects do
    drawn: np.ndarray  # unlabelled people who stand in for cleared ones, where those cannot calibrate

    def column(self, people: int) -> pa.Array:
        role = np.full(people, None)
        role[self.guides.everyone] = "guide"
        role[np.union1d(self.calibrators.everyone, self.drawn)] = "calibration"
        return pa.array(role, pa.string())

    @classmethod
    def of(cls, scores: pa.Table) -> "Roles":
        """From the `label` and `role` columns of stored scores."""
        labels, roles = (scores[name].fill_null("").to_numpy() for name in ("label", "role"))

        def those(role: str, label: str) -> np.ndarray:
            return np.flatnonzero((roles == role) & (labels == label))

        guides, calibrators = (
            Known(those(r, "subject"), those(r, "cleared")) for r in ("guide", "calibration")
        )
        return cls(guides, calibrators, those("calibration", ""))


def assign_roles(
    people: int, labelled: Known, decided: Known, guided: bool, settings: TrainSettings
) -> Roles:
    """Share out the labels by lot, without a look at any score.

    `decided` people were found by following the ranking, so they resemble no random subject and only guide.
    """
    lots = np.random.default_rng(settings.seed).random(people)
    found = np.setdiff1d(decided.subjects, labelled.everyone)
    subjects = labelled.subjects[np.argsort(lots[labelled.subjects])]
    guiding = max(settings.guides - len(found), 0) if guided else 0
    if guided and settings.guides and len(subjects) - guiding < settings.min_calibrators:
        guiding = len(subjects)

    sampled = labelled.cleared if settings.cleared_at_random else _nobody()
    cleared_guides = np.setdiff1d(np.union1d(labelled.cleared, decided.cleared), sampled)
    unlabelled = np.setdiff1d(np.arange(people), np.union1d(labelled.everyone, decided.everyone))
    drawn = unlabelled[np.argsort(lots[unlabelled])[: (len(unlabelled) + 1) // 2]]
    return Roles(
        guides=Known(np.union1d(found, subjects[:guiding]), cleared_guides) if guided else Known(),
        calibrators=Known(np.sort(subjects[guiding:]), sampled),
        drawn=_nobody() if len(sampled) else np.sort(drawn),
    )


def share_out(subjects: np.ndarray, guided: bool, settings: TrainSettings) -> Roles:
    """Of subjects who stand in a random order, the first few guide and the rest calibrate."""
    guiding = settings.guides if guided else 0
    if guiding and len(subjects) - guiding < settings.min_calibrators:
        guiding = len(subjects)
    return Roles(Known(np.sort(subjects[:guiding])), Known(np.sort(subjects[guiding:])), _nobody())
