"""From scores and calibration people to thresholds and verdicts."""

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
    flag_above: float | None  # T_fp; None when too few people calibrate it
    clear_below: float | None  # T_fn; likewise
    epsilon_fp: float
    epsilon_fn: float
    single_cut: pac.SingleCut | None
    normal: int  # how many people calibrate T_fp
    normal_are_cleared: bool  # otherwise they are unlabelled, and the bound is on the share flagged
    subjects: int  # how many calibrate T_fn
    guides: int


def calibrate(scores: np.ndarray, roles: Roles, settings: CalibrateSettings) -> Guarantee:
    subjects = scores[roles.calibrators.subjects]
    normal = scores[np.union1d(roles.calibrators.cleared, roles.drawn)]
    epsilon_fn = settings.epsilon_fn
    if epsilon_fn == "auto":  # depends on how many subjects there are, never on their scores
        epsilon_fn = float(np.clip(pac.best_epsilon(len(subjects), settings.delta_fn), *AUTO_MISS_RATES))
    return Guarantee(
        flag_above=pac.false_alarm_threshold(normal, settings.epsilon_fp, settings.delta_fp),
        clear_below=pac.miss_threshold(subjects, epsilon_fn, settings.delta_fn),
        epsilon_fp=settings.epsilon_fp,
        epsilon_fn=epsilon_fn,
        single_cut=pac.single_cut(normal, subjects, settings.delta_fp, settings.delta_fn),
        normal=len(normal),
        normal_are_cleared=len(roles.calibrators.cleared) > 0,
        subjects=len(subjects),
        guides=len(roles.guides.subjects),
    )


def judge(scored: pa.Table, network: Network, settings: CalibrateSettings) -> tuple[pa.Table, Guarantee]:
    """Everyone's verdict and p-value. Where the thresholds overlap, T_fp is the one cut that meets both."""
    scores, roles = scored["score"].to_numpy(), Roles.of(scored)
    guarantee = calibrate(scores, roles, settings)
    messages = np.diff(network.party.indptr).astype(np.int64)
    flag = scores > (np.inf if guarantee.flag_above is None else guarantee.flag_above)
    clear = scores < (-np.inf if guarantee.clear_below is None else guarantee.clear_below)
    clear &= scored["label"].fill_null("").to_numpy() != "subject"
    verdict = np.select(
        [flag, messages < settings.min_messages, clear], ["flag", "insufficient", "clear"], "review"
    )

    cleared = roles.calibrators.cleared
    no_p_value = np.full(len(scores), not len(cleared))
    no_p_value[np.union1d(roles.guides.everyone, cleared)] = True
    p_value = pa.array(pac.p_values(scores, scores[cleared]), mask=no_p_value)
    return pa.table({"verdict": verdict, "p_value": p_value, "messages": messages}), guarantee
