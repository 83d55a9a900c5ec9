"""The evaluation of a case, view by view: `python -m benchmarks.detection CASE`

The case must have been through `dvc repro`, with all its subjects in its labels.
"""

import argparse
import os
from pathlib import Path

import numpy as np

from tag_case.results.evidence import full_evidence
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evaluate.protocol import Truth
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.evaluate.summary import evaluate
from tag_core.evidence.evidence import Evidence
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import PROVISIONAL, VIEWS_OF
from tag_core.rank.labels import read_labels, resolve_labels
from tag_core.rank.roles import Known
from tag_core.rank.views.view import view_class
from tag_core.train.settings import TrainSettings

COLUMNS = {
    "PR-AUC at 5%": "{pr_auc_at_5pct:.2f} ({pr_auc_at_5pct_low:.2f}-{pr_auc_at_5pct_high:.2f})",
    "PR-AUC": "{pr_auc:.2f}",
    "Top 20": "{hits_at_20:.1f}",
    "Top 50": "{hits_at_50:.1f}",
    "FPR at 75% recall": "{fpr_at_75pct_recall:.3f}",
    "Epsilon": "{epsilon:.2f}",
}
WITHOUT_OWNERS = {"No owners: at 5%": "{pr_auc_at_5pct:.2f}", "No owners: PR-AUC": "{pr_auc:.2f}"}


def detectors(evidence: Evidence, settings: TrainSettings) -> dict[str, Detector]:
    default, views = Detector(evidence, "default", settings), VIEWS_OF["default"]
    alone = [view for view in (*views, "tag", "in_degree", "brokers") if view_class(view).can_run(evidence)]
    bare = Evidence.of_graph(evidence.network, evidence.load_words)
    return {
        "default": default,
        "provisional": Detector(bare, "provisional", settings, PROVISIONAL),
        "unguided": default.narrowed(VIEWS_OF["unguided"]),
        **{f"{view} alone": default.narrowed((view,)) for view in alone},
        **{
            f"default without {view}": default.narrowed(tuple(v for v in views if v != view))
            for view in views
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("--dataset", default="case")
    args = parser.parse_args()
    os.chdir(args.case)
    evidence = full_evidence(Dataset(args.dataset))
    people = evidence.network.people
    labelled = resolve_labels(read_labels(param(Path, "datasets", args.dataset, "labels")), people)
    truth = Truth.of(evidence.network, Known(labelled.subjects, labelled.cleared), EvaluateSettings())
    parts = [(truth, COLUMNS)]
    if len(owners := np.flatnonzero(people["mailbox_owner"].to_numpy())):
        parts.append((truth.without(owners), WITHOUT_OWNERS))
    heads = [head for _, columns in parts for head in columns]
    print(f"| Ranking | {' | '.join(heads)} |\n{'|---' * (len(heads) + 1)}|")
    for name, detector in detectors(evidence, param(TrainSettings, "train")).items():
        cells = []
        for among, columns in parts:
            figures = evaluate(detector, among, CalibrateSettings(), EvaluateSettings()).figures
            cells += [cell.format(**figures) for cell in columns.values()]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
