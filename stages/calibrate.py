"""Set the PAC thresholds and give everyone a verdict."""

from dataclasses import asdict

from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import read_table, write_json, write_table
from tag_core.calibrate.guarantee import judge
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.calibrate.wording import statements
from tag_core.graph.network import Network


def main(name: str) -> None:
    dataset, settings = Dataset(name), param(CalibrateSettings, "calibrate")
    scores = read_table(dataset.data("scores.parquet"))
    verdicts, guarantee = judge(scores, Network.load(dataset.data("graph")), settings)
    words = statements(guarantee, settings)
    write_table(dataset.data("verdicts.parquet"), verdicts)
    write_json(dataset.data("guarantee.json"), {**asdict(guarantee), "statements": words})
    print(*words, sep="\n")
