"""One trial: hide half of the subjects, run what users run, and see where the hidden ones land."""

from dataclasses import dataclass, replace

import numpy as np

from tag_core.calibrate.guarantee import calibrate
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evaluate.ranking import Separation, hits
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.graph.network import Network
from tag_core.rank.detector import Detector
from tag_core.rank.roles import Known, share_out


@dataclass(frozen=True)
class Truth:
    subjects: np.ndarray
    negatives: np.ndarray
    listed: np.ndarray  # the people who count for hits in the top 20 and 50

    @classmethod
    def of(cls, network: Network, labelled: Known, settings: EvaluateSettings) -> "Truth":
        writers = np.flatnonzero(network.wrote.sum(axis=1))
        in_full = 2 * np.isin(writers, labelled.cleared).sum() > len(writers) > 0
        everyone = np.arange(len(network))
        if settings.negatives == "cleared" or (settings.negatives == "auto" and in_full):
            return cls(labelled.subjects, labelled.cleared, everyone)
        return cls(labelled.subjects, np.setdiff1d(everyone, labelled.subjects), everyone)

    def without(self, people: np.ndarray) -> "Truth":
        return Truth(*(np.setdiff1d(group, people) for group in (self.subjects, self.negatives, self.listed)))

    @property
    def measurable(self) -> bool:
        return len(self.subjects) >= 2 and len(self.negatives) >= 2


@dataclass(frozen=True)
class Trial:
    separation: Separation
    figures: dict[str, float]


def run_trial(
    detector: Detector, truth: Truth, seed: int, calibration: CalibrateSettings, settings: EvaluateSettings
) -> Trial:
    rng = np.random.default_rng([seed, 1])
    known, hidden = np.split(rng.permutation(truth.subjects), [len(truth.subjects) // 2])
    negatives = rng.permutation(truth.negatives)
    share = max(len(negatives) // (10 if settings.split == "paper" else 2), 1)
    calibrating, tested, training = np.split(negatives, [share, 2 * share])
    train = detector.settings.model_copy(update={"seed": seed})
    if settings.split == "paper":
        detector, negatives = detector.retrained(training, train), tested

    roles = share_out(known, detector.guided, train)
    scores = detector.rank(roles.guides).scores
    roles = replace(roles, calibrators=Known(roles.calibrators.subjects, calibrating))
    guarantee = calibrate(scores, roles, calibration)

    def share_above(threshold: float | None, people: np.ndarray) -> float:
        return 0.0 if threshold is None else float(np.mean(scores[people] > threshold))

    separation = Separation.of(scores, hidden, negatives)
    listed, cut, floor = np.setdiff1d(truth.listed, known), guarantee.single_cut, guarantee.clear_below
    figures = {
        "pr_auc": float(separation.precisions(len(truth.negatives) / len(truth.subjects)).mean()),
        "pr_auc_at_5pct": separation.pr_auc_at_5pct(rng),
        "roc_auc": separation.roc_auc(),
        "hits_at_20": hits(scores, hidden, listed, 20),
        "hits_at_50": hits(scores, hidden, listed, 50),
        "fpr_at_75pct_recall": separation.fpr_at_recall(0.75),
        "tpr": share_above(guarantee.flag_above, hidden),
        "fpr": share_above(guarantee.flag_above, tested),
        "fnr": 1 - share_above(guarantee.flag_above, hidden),
        "miss_rate": 0.0 if floor is None else float(np.mean(scores[hidden] < floor)),
        "epsilon_fp": 1.0 if guarantee.flag_above is None else guarantee.epsilon_fp,
        "epsilon_fn": 1.0 if floor is None else guarantee.epsilon_fn,
        "epsilon": cut.epsilon if cut else 1.0,
        "cut_tpr": share_above(cut.score if cut else None, hidden),
        "cut_fpr": share_above(cut.score if cut else None, tested),
    }
    return Trial(separation, figures)
