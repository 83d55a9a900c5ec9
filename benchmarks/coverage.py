"""Do the printed bounds hold? `python -m benchmarks.coverage [--draws 1000]`

Each draw makes a new network, labels some of its subjects, and runs the pipeline's own scoring and
calibration. The true error rates are then read off the many people who were left unlabelled.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from tag_core.calibrate.guarantee import calibrate
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evidence.evidence import Evidence
from tag_core.graph.network import LINKS, MAIL, Network
from tag_core.rank.detector import Detector
from tag_core.rank.roles import Known, assign_roles
from tag_core.train.settings import TrainSettings

PEOPLE, SUBJECTS, LABELLED, CLEARED = 4000, 1000, 25, 100
SETTINGS = CalibrateSettings(epsilon_fp=0.1, epsilon_fn=0.25, delta_fp=0.1, delta_fn=0.1)


@dataclass(frozen=True)
class Scenario:
    views: tuple[str, ...]
    cleared_at_random: bool
    leak: bool = False  # let the calibrating subjects guide too, as TAG never does


SCENARIOS = {
    "guided": Scenario(("standing", "similar", "circle"), True),
    "guided, nobody cleared": Scenario(("standing", "similar", "circle"), False),
    "tied scores (in-degree)": Scenario(("in_degree",), True),
    "leaky, on purpose": Scenario(("similar",), True, leak=True),
}


def simulate(rng: np.random.Generator) -> tuple[Evidence, np.ndarray]:
    """Subjects get more mail, and write a little differently. Everyone writes one text to three people."""
    subject = rng.permutation(PEOPLE) < SUBJECTS
    source = np.repeat(np.arange(PEOPLE), 3)
    target = rng.choice(PEOPLE, len(source), p=(1 + subject) / (PEOPLE + SUBJECTS))
    links = pa.table([source, target, source], schema=LINKS).filter(source != target)
    everyone = np.arange(PEOPLE)
    mail = pa.table([everyone, everyone, np.full(PEOPLE, 3), pa.nulls(PEOPLE)], schema=MAIL)
    network = Network(pa.table({"person": everyone}), mail, links)
    vectors = rng.standard_normal((PEOPLE, 16), np.float32) + 0.4 * subject[:, None].astype(np.float32)
    centrality = pa.table({"in_degree": network.counts.sign().sum(axis=0)})
    return Evidence(network, centrality, everyone, lambda: [vectors]), subject


def draw(
    evidence: Evidence, subject: np.ndarray, scenario: Scenario, seed: int
) -> dict[str, tuple[float, float]]:
    """For each bound that would be printed: the true rate, and the bound."""
    rng = np.random.default_rng([seed, 2])
    settings = TrainSettings(seed=seed, cleared_at_random=scenario.cleared_at_random)
    labelled = Known(
        rng.choice(np.flatnonzero(subject), LABELLED, replace=False),
        rng.choice(np.flatnonzero(~subject), CLEARED * scenario.cleared_at_random, replace=False),
    )
    detector = Detector(evidence, "simulated", settings, scenario.views)
    roles = assign_roles(PEOPLE, labelled, Known(), detector.guided, settings)
    if scenario.leak:
        roles = replace(roles, guides=Known(labelled.subjects))
    scores = detector.rank(roles.guides).scores
    if scenario.leak:  # with their own votes left in, as a model that was fitted to them would have it
        scores = evidence.profiles @ evidence.profiles[labelled.subjects].mean(0)
    guarantee = calibrate(scores, roles, SETTINGS)

    unlabelled = ~np.isin(np.arange(PEOPLE), labelled.everyone)
    hidden = scores[unlabelled & subject]
    others = scores[unlabelled & ~subject if scenario.cleared_at_random else unlabelled]
    bounds = {
        "false alarms": (np.mean(others > guarantee.flag_above), guarantee.epsilon_fp),
        "misses": (np.mean(hidden < guarantee.clear_below), guarantee.epsilon_fn),
    }
    if cut := guarantee.single_cut:
        bounds["single cut, false alarms"] = (np.mean(others > cut.score), cut.epsilon)
        bounds["single cut, misses"] = (np.mean(hidden <= cut.score), cut.epsilon)
    return {name: (float(rate), bound) for name, (rate, bound) in bounds.items()}


def coverage(draws: int) -> dict[tuple[str, str], tuple[float, float]]:
    """Per scenario and bound: the share of draws in which it failed, and the mean of rate over bound."""
    ratios: dict[tuple[str, str], list[float]] = {}
    for seed in range(draws):
        world = simulate(np.random.default_rng([seed, 1]))
        for name, scenario in SCENARIOS.items():
            for bound, (rate, limit) in draw(*world, scenario, seed).items():
                ratios.setdefault((name, bound), []).append(rate / limit)
    return {
        key: (float(np.sum(np.array(own) > 1)) / draws, float(np.mean(own))) for key, own in ratios.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000)
    print("| Scenario | Bound | Failed | True rate / bound |\n|---|---|---|---|")
    for (name, bound), (failed, used) in coverage(parser.parse_args().draws).items():
        print(f"| {name} | {bound} | {failed:.1%} | {used:.2f} |")


if __name__ == "__main__":
    main()
