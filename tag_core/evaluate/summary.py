"""Trials over many seeds, as the scalars and curves that DVC compares."""

from dataclasses import dataclass

import numpy as np

from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evaluate.protocol import Trial, Truth, run_trial
from tag_core.evaluate.ranking import NEGATIVES_PER_SUBJECT, bootstrap_margins
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.rank.detector import Detector

RECALLS = np.arange(1, 21) / 20
DIGITS = 4


@dataclass(frozen=True)
class Summary:
    figures: dict[str, float]  # each trial figure's mean, and its spread over seeds under `<name>_std`
    precisions: np.ndarray  # at RECALLS, at 5% prevalence


def evaluate(
    detector: Detector, truth: Truth, calibration: CalibrateSettings, settings: EvaluateSettings
) -> Summary:
    seeds = range(detector.settings.seed, detector.settings.seed + settings.seeds)
    trials = [run_trial(detector, truth, seed, calibration, settings) for seed in seeds]
    figures: dict[str, float] = {}
    for name in trials[0].figures:
        values = [trial.figures[name] for trial in trials]
        figures |= {name: float(np.mean(values)), f"{name}_std": float(np.std(values))}
    margins = bootstrap_margins([trial.separation for trial in trials], np.random.default_rng(0))
    figures["pr_auc_at_5pct_low"], figures["pr_auc_at_5pct_high"] = np.clip(
        figures["pr_auc_at_5pct"] + np.array(margins), 0, 1
    )
    precisions = np.mean([_curve(trial) for trial in trials], axis=0).round(DIGITS)
    return Summary({name: round(float(value), DIGITS) for name, value in figures.items()}, precisions)


def _curve(trial: Trial) -> np.ndarray:
    precisions = trial.separation.precisions(NEGATIVES_PER_SUBJECT)
    return precisions[np.ceil(RECALLS * len(precisions) - 1e-9).astype(int) - 1]
