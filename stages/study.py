"""Measure the rows of the paper's tables for one entry of `studies`."""

from pathlib import Path

from tag_case.results.evidence import full_evidence
from tag_case.runtime.approved_llm import approved_llm
from tag_case.runtime.params import param
from tag_case.runtime.workspace import LOCAL, Dataset
from tag_core.base.store import read_table, write_json
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.embed.settings import EmbedSettings
from tag_core.evaluate.protocol import Truth
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.llm.settings import LlmSettings
from tag_core.rank.labels import read_labels, resolve_labels
from tag_core.rank.roles import Known
from tag_core.studies.measure import Study
from tag_core.studies.settings import StudySettings
from tag_core.train.settings import TrainSettings


def main(name: str) -> None:
    settings = param(StudySettings, "studies", name)
    dataset = Dataset(settings.dataset)
    evidence = full_evidence(dataset)
    labelled = resolve_labels(read_labels(Path(settings.labels)), evidence.network.people)
    known = Known(labelled.subjects, labelled.cleared)
    study = Study(
        settings,
        evidence,
        Truth.of(evidence.network, known, param(EvaluateSettings, "evaluate")),
        texts=read_table(dataset.data("texts.parquet")),
        messages=dataset.data("messages.parquet"),
        small=param(EmbedSettings, "embed"),
        train=param(TrainSettings, "train"),
        calibration=param(CalibrateSettings, "calibrate"),
        llm=approved_llm() if settings.llm_others else param(LlmSettings, "llm"),
        vector_memory=LOCAL / "vectors",
        answer_memory=LOCAL / "answers.sqlite",
        announce=lambda row, figures: print(f"{row}: PR-AUC {figures['pr_auc_at_5pct']:.2f}", flush=True),
    )
    synthetic = param(bool, "datasets", settings.dataset, "synthetic")
    write_json(Path("metrics", "studies", f"{name}.json"), {"synthetic": synthetic, **study.measure()})
