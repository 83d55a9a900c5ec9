"""The whole of params.yaml, typed. Each stage reads only its own sections of it."""

from typing import Annotated, Literal, Self

from pydantic import StringConstraints, model_validator

from tag_case.runtime.approval import Address
from tag_core.base.settings import Settings
from tag_core.brokers.settings import BrokerSettings
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.centrality.settings import CentralitySettings
from tag_core.embed.settings import EmbedSettings
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.extract.settings import ExtractSettings
from tag_core.graph.settings import GraphSettings, Scope
from tag_core.llm.settings import LlmSettings
from tag_core.parse.settings import ParseSettings, Source
from tag_core.rank.detectors import DetectorName
from tag_core.read.download.settings import Download
from tag_core.report.settings import ReportSettings
from tag_core.samples.settings import SampleSettings
from tag_core.studies.settings import StudySettings
from tag_core.train.settings import TrainSettings

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]


class DatasetSettings(Settings):
    labels: str
    decisions: str
    merges: str
    synthetic: bool
    scope: Scope


class Params(Settings):
    format: Literal[2]
    datasets: dict[Name, DatasetSettings]
    sources: dict[Name, Source]
    downloads: dict[Name, Download]
    samples: dict[Name, SampleSettings]
    share_text: bool
    scheduler: Address | None = None
    detector: DetectorName
    parse: ParseSettings
    extract: ExtractSettings
    graph: GraphSettings
    centrality: CentralitySettings
    brokers: BrokerSettings
    embed: EmbedSettings
    llm: LlmSettings
    train: TrainSettings
    calibrate: CalibrateSettings
    report: ReportSettings
    evaluate: EvaluateSettings
    studies: dict[Name, StudySettings]

    @model_validator(mode="after")
    def _sources_match_datasets(self) -> Self:
        fed = {source.dataset for source in self.sources.values()}
        if unknown := fed - self.datasets.keys():
            raise ValueError(f"a source names the dataset {min(unknown)}, which is not under datasets")
        if empty := self.datasets.keys() - fed:
            raise ValueError(f"the dataset {min(empty)} has no source")
        return self

    @model_validator(mode="after")
    def _studies_and_llm_can_run(self) -> Self:
        if unknown := {study.dataset for study in self.studies.values()} - self.datasets.keys():
            raise ValueError(f"a study names the dataset {min(unknown)}, which is not under datasets")
        if self.detector == "llm" or any(study.llm_others for study in self.studies.values()):
            self.llm.require()
        return self
