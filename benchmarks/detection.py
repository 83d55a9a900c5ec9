"""Every view alone, the default without each, and the baselines: `python -m benchmarks.detection CASE`

The case must have been through `dvc repro`, with all its subjects in its labels.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from tag_case.results.evidence import full_evidence
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evaluate.protocol import Truth
from tag_core.evaluate.ranking import hits
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.evaluate.summary import evaluate
from tag_core.evidence.evidence import Evidence
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import VIEWS_OF
from tag_core.rank.labels import Label, read_labels, resolve_labels
from tag_core.rank.roles import Known
from tag_core.train.settings import AutoencoderSettings, TrainSettings

FIGURES = ("pr_auc", "hits_at_20", "hits_at_50", "fpr_at_75pct_recall", "epsilon")


def detectors(evidence: Evidence, settings: TrainSettings, slow: bool) -> dict[str, Detector]:
    default = Detector(evidence, "default", settings)
    everything = VIEWS_OF["default"]
    chosen = {
        "default": everything,
        "unguided": VIEWS_OF["unguided"],
        **{f"{view} alone": (view,) for view in (*everything, "in_degree", "brokers")},
        **{f"default without {view}": tuple(v for v in everything if v != view) for view in everything},
        **({"tag_guided alone": ("tag_guided",)} if slow else {}),
    }
    plain = replace(evidence, ready_scores={})
    no_text = replace(plain, text_rows=np.full_like(evidence.text_rows, -1), vector_blocks=list)
    flat = settings.model_copy(update={"autoencoder": AutoencoderSettings(geometry="euclidean")})
    literal = settings.model_copy(update={"autoencoder": AutoencoderSettings(form="paper", pooling="mean")})
    return {
        **{name: default.narrowed(views) for name, views in chosen.items()},
        "default, no text": Detector(no_text, "default", settings),
        "tag alone, no text": Detector(no_text, "tag", settings),
        "tag alone, Euclidean": Detector(plain, "tag", flat),
        "tag alone, the paper's form": Detector(plain, "tag", literal),
    }


def table(rankings: dict[str, Detector], truth: Truth, owners: np.ndarray) -> None:
    settings = CalibrateSettings(), EvaluateSettings()
    print(
        "| Ranking | PR-AUC at 5% (95% interval) | PR-AUC | Top 20 | Top 50 | FPR at 75% recall | Epsilon |",
        end="",
    )
    print(" No owners: at 5% | PR-AUC | Top 20 | Top 50 |" if len(owners) else "")
    print("|---" * (11 if len(owners) else 7) + "|")
    for name, detector in rankings.items():
        own = evaluate(detector, truth, *settings).figures
        cells = ["{pr_auc_at_5pct:.2f} ({pr_auc_at_5pct_low:.2f}-{pr_auc_at_5pct_high:.2f})".format(**own)]
        cells += [_number(figure, own) for figure in FIGURES]
        if len(owners) and "tag_guided" not in name:  # it trains anew for every seed
            rest = evaluate(detector, truth.without(owners), *settings).figures
            cells += [_number(figure, rest) for figure in ("pr_auc_at_5pct", *FIGURES[:3])]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _number(figure: str, figures: dict[str, float]) -> str:
    return f"{figures[figure]:.{1 if 'hits' in figure else 3 if 'fpr' in figure else 2}f}"


def found_from(detector: Detector, truth: Truth, guides: np.ndarray) -> float:
    """How many of the other subjects these guides put in the top 50."""
    scores = detector.rank(Known(np.sort(guides))).scores
    return hits(scores, np.setdiff1d(truth.subjects, guides), np.setdiff1d(truth.listed, guides), 50)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("--dataset", default="case")
    parser.add_argument("--guides", nargs="+", default=[], help="also rank from just these subjects")
    parser.add_argument(
        "--supervised", action="store_true", help="add tag_guided, which trains once per seed"
    )
    args = parser.parse_args()
    os.chdir(args.case)
    evidence = full_evidence(Dataset(args.dataset))
    people = evidence.network.people
    labelled = resolve_labels(read_labels(param(Path, "datasets", args.dataset, "labels")), people)
    truth = Truth.of(evidence.network, Known(labelled.subjects, labelled.cleared), EvaluateSettings())
    rankings = detectors(evidence, param(TrainSettings, "train"), args.supervised)

    default, rng = rankings["default"], np.random.default_rng(0)
    for count in (1, 3):
        found = [found_from(default, truth, rng.choice(truth.subjects, count, False)) for _ in range(100)]
        print(f"From {count} random subjects: {np.mean(found):.1f} of the others in the top 50")
    if args.guides:
        guides = resolve_labels(
            [Label(person, True, 0, "--guides") for person in args.guides], people
        ).subjects
        print(
            f"From the given subjects: {found_from(default, truth, guides):.0f} of the others in the top 50"
        )
    correlation = spearmanr(evidence.ready_scores["tag"], evidence.centrality["in_degree"].to_numpy())[0]
    print(f"Rank correlation of the tag view with in-degree: {correlation:.2f}\n")
    table(rankings, truth, np.flatnonzero(people["mailbox_owner"].to_numpy()))


if __name__ == "__main__":
    main()
