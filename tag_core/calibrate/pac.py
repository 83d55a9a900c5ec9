"""PAC thresholds from order statistics (TAG, section 3.3; Li et al., PAC-Wrap, KDD 2022).

A false alarm is a score strictly above T_fp and a miss is one strictly below T_fn, so ties only help.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, bdtrin, betaincinv


def allowed_errors(n: int, epsilon: float, delta: float) -> int | None:
    """The largest k with BinomCDF(k; n, epsilon) <= delta, or None if n is too small for any."""
    passing = np.count_nonzero(bdtr(np.arange(n), n, epsilon) <= delta)
    return int(passing) - 1 if passing else None


def best_epsilon(n: int, delta: float, errors: int = 0) -> float:
    """The lowest rate that n calibration scores certify with that many errors, rounded up to 0.1%."""
    if errors >= n:
        return 1.0
    return min(math.floor(betaincinv(errors + 1, n - errors, 1 - delta) * 1000 + 1e-6) + 1, 1000) / 1000


def labels_needed(epsilon: float, delta: float, errors: int = 0) -> int:
    """The fewest calibration scores that certify this rate with that many errors.

    >>> labels_needed(0.05, 0.05), labels_needed(0.05, 0.05, 1)
    (59, 93)
    """
    if not errors:
        return math.ceil(math.log(delta) / math.log1p(-epsilon))
    return math.ceil(bdtrin(errors, delta, epsilon))


def false_alarm_threshold(normal: np.ndarray, epsilon: float, delta: float) -> float | None:
    """T_fp: at most k of the normal scores lie above it."""
    k = allowed_errors(len(normal), epsilon, delta)
    return None if k is None else float(np.partition(normal, -1 - k)[-1 - k])


def miss_threshold(subjects: np.ndarray, epsilon: float, delta: float) -> float | None:
    """T_fn: at most k of the subjects' scores lie below it."""
    k = allowed_errors(len(subjects), epsilon, delta)
    return None if k is None else float(np.partition(subjects, k)[k])


@dataclass(frozen=True)
class SingleCut:
    """Calling everyone above `score` a subject, and nobody else, keeps both error rates within `epsilon`."""

    epsilon: float
    score: float


def single_cut(
    normal: np.ndarray, subjects: np.ndarray, delta_fp: float, delta_fn: float
) -> SingleCut | None:
    """The paper's "guarantee": the lowest epsilon at which one cut meets both bounds.

    This epsilon is chosen from the data, so only rates fixed beforehand are tried: those that 0, 1, 2, ...
    misses certify. delta_fp is divided among them, so that all their false-alarm bounds hold at once.
    delta_fn need not be divided, for a reason that docs/methods/guarantees.md gives.
    """
    for misses in range(len(subjects)):
        epsilon = best_epsilon(len(subjects), delta_fn, misses)
        cut = false_alarm_threshold(normal, epsilon, delta_fp / len(subjects))
        if cut is not None and epsilon < 1 and np.count_nonzero(subjects <= cut) <= misses:
            return SingleCut(epsilon, cut)
    return None


def p_values(scores: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """Conformal p-values: how often a normal person scores at least this high."""
    at_least = len(normal) - np.searchsorted(np.sort(normal), scores)
    return (1 + at_least) / (1 + len(normal))
