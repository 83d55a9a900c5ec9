"""Measure the detector and in-degree on hidden subjects. Decisions play no part here."""

from pathlib import Path

from tag_case.results.evidence import full_evidence
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.sheets import write_sheet
from tag_core.base.store import write_json
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.embed.vectors import embedding_cost
from tag_core.evaluate.comparison import beside_in_degree
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import DetectorName
from tag_core.rank.labels import read_labels
from tag_core.train.settings import TrainSettings


def main(name: str) -> None:
    dataset, detector = Dataset(name), param(DetectorName, "detector")
    figures, curves = beside_in_degree(
        Detector(full_evidence(dataset), detector, param(TrainSettings, "train")),
        read_labels(param(Path, "datasets", name, "labels")),
        param(CalibrateSettings, "calibrate"),
        param(EvaluateSettings, "evaluate"),
    )
    kind = "synthetic" if param(bool, "datasets", name, "synthetic") else "real"
    cost = embedding_cost(dataset.data("embeddings.parquet"))
    encoder = Path(param(str, "embed", "model")).name if cost["texts"] else "none"
    write_json(dataset.metrics(), {"data": kind, "detector": detector, "encoder": encoder, **figures})
    write_json(dataset.metrics(".encoder.json"), cost)
    rows = [(f"{ranking} ({kind} data)", *point) for ranking, *point in curves]
    write_sheet(dataset.metrics(".pr.csv"), ["ranking", "recall", "precision"], rows)
    print(
        figures.get("note")
        or f"PR-AUC at 5% subjects, on {kind} data: {figures['pr_auc_at_5pct']:.2f} "
        f"(in-degree: {figures['in_degree_pr_auc_at_5pct']:.2f})."
    )
