"""Score everyone, guided by the labels and decisions."""

from pathlib import Path

from tag_case.results.evidence import full_evidence
from tag_case.runtime.params import param
from tag_case.runtime.running import printable
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import write_json, write_table
from tag_core.rank.decisions import read_decisions
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import DetectorName
from tag_core.rank.labels import read_labels
from tag_core.rank.scoring import score_people
from tag_core.train.settings import TrainSettings


def main(name: str) -> None:
    dataset = Dataset(name)
    labels = read_labels(param(Path, "datasets", name, "labels"))
    decisions = read_decisions(param(Path, "datasets", name, "decisions"))
    detector = Detector(
        full_evidence(dataset), param(DetectorName, "detector"), param(TrainSettings, "train")
    )
    scored = score_people(detector, labels, decisions)
    write_table(dataset.data("scores.parquet"), scored.people, scored.notes)
    write_table(dataset.data("mail_scores.parquet"), scored.mail)
    write_json(dataset.data("labels.json"), counts := scored.labels)
    print(
        f"Scored {scored.people.num_rows:,} people, among them {counts['subjects']} known subjects "
        f"({counts['guides']} guide) and {counts['cleared']} cleared."
    )
    if absent := counts["absent"]:
        more = f", and {len(absent) - 30} more in {dataset.data('labels.json')}" if len(absent) > 30 else ""
        print(f"Labelled but not in the graph: {printable(', '.join(absent[:30]))}{more}")
