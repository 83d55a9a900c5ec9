"""From scores and calibrating people to thresholds and verdicts."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tag_core.calibrate import pac
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.graph.network import Network
from tag_core.rank.roles import Roles

AUTO_MISS_RATES = (0.1, 0.5)


@dataclass(frozen=True)
class Guarantee:
    flag_above: float | None  # T_fp; None when nobody can be flagged
    clear_below: float | None  # T_fn; None when too few subjects calibrate it
    clear_below_before_review: float | None  # T_fn of the ranking from before the review, if that differs
    epsilon_fp: float
    epsilon_fn: float
    single_cut: pac.SingleCut | None
    normal: int  # how many cleared people calibrate T_fp
    normal_are_cleared: bool  # otherwise a flag marks the top of the ranking, and bounds no error
    subjects: int  # how many calibrate T_fn
    guides: int
    unlabelled: int
    flagged: int

    def low(self, scores: np.ndarray, before_review: np.ndarray | None) -> np.ndarray:
        """Who scores low enough to be marked clear. Nobody owes that to a decision on someone else.

        Whoever confirms the contacts of a calibrating subject lifts that subject's score, and T_fn with it.
        The ranking from before the review knows nothing of that, so the bound rests on it.
        """
        low = scores < (-np.inf if self.clear_below is None else self.clear_below)
        if before_review is not None and self.clear_below_before_review is not None:
            low &= before_review < self.clear_below_before_review
        return low


def calibrate(
    scores: np.ndarray, roles: Roles, settings: CalibrateSettings, before_review: np.ndarray | None = None
) -> Guarantee:
    subjects, normal = scores[roles.calibrators.subjects], scores[roles.calibrators.cleared]
    unlabelled = np.delete(scores, roles.known.everyone)
    epsilon_fn = settings.epsilon_fn
    if epsilon_fn == "auto":  # depends on how many subjects there are, never on their scores
        epsilon_fn = float(np.clip(pac.best_epsilon(len(subjects), settings.delta_fn), *AUTO_MISS_RATES))
    if len(normal):
        flag_above = pac.false_alarm_threshold(normal, settings.epsilon_fp, settings.delta_fp)
    else:
        flag_above = _top_share(unlabelled, settings.epsilon_fp)
    if before_review is None:
        earlier_floor, cut = None, pac.single_cut(normal, subjects, settings.delta_fp, settings.delta_fn)
    else:  # decisions may have lifted the calibrating subjects, so no cut on `scores` alone bounds the misses
        earlier = before_review[roles.calibrators.subjects]
        earlier_floor, cut = pac.miss_threshold(earlier, epsilon_fn, settings.delta_fn), None
    return Guarantee(
        flag_above=flag_above,
        clear_below=pac.miss_threshold(subjects, epsilon_fn, settings.delta_fn),
        clear_below_before_review=earlier_floor,
        epsilon_fp=settings.epsilon_fp,
        epsilon_fn=epsilon_fn,
        single_cut=cut,
        normal=len(normal),
        normal_are_cleared=len(normal) > 0,
        subjects=len(subjects),
        guides=len(roles.guides.subjects),
        unlabelled=len(unlabelled),
        flagged=0 if flag_above is None else int(np.count_nonzero(unlabelled > flag_above)),
    )


def _top_share(scores: np.ndarray, share: float) -> float | None:
    """The score that at most this share of the people exceed."""
    most = min(math.floor(share * len(scores) + 1e-9), len(scores) - 1)
    return float(np.partition(scores, -1 - most)[-1 - most]) if most > 0 else None


def judge(
    scores: np.ndarray,
    roles: Roles,
    network: Network,
    settings: CalibrateSettings | None,
    before_review: np.ndarray | None = None,
) -> tuple[pa.Table, Guarantee | None]:
    """Everyone's verdict and p-value. Without settings, the unlabelled get neither.

    Where the thresholds overlap, T_fp is the one cut that meets both bounds.
    """
    messages = np.diff(network.party.indptr).astype(np.int64)
    verdict, guarantee = np.full(len(scores), None), None
    if settings:
        guarantee = calibrate(scores, roles, settings, before_review)
        verdict[:] = "review"
        verdict[guarantee.low(scores, before_review)] = "clear"
        verdict[messages < settings.min_messages] = "insufficient"
        if guarantee.flag_above is not None:
            verdict[scores > guarantee.flag_above] = "flag"
    verdict[roles.known.subjects], verdict[roles.known.cleared] = "subject", "cleared"

    cleared = roles.calibrators.cleared
    no_p_value = np.full(len(scores), not (settings and len(cleared)))
    no_p_value[np.union1d(roles.guides.everyone, roles.known.cleared)] = True
    p_value = pa.array(pac.p_values(scores, scores[cleared]), mask=no_p_value)
    table = pa.table({"verdict": pa.array(verdict, pa.string()), "p_value": p_value, "messages": messages})
    return table, guarantee
