"""Set the PAC thresholds and give everyone a verdict."""

from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import read_notes, read_table, write_json, write_table
from tag_core.calibrate.judgement import Judgement
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.graph.network import Network
from tag_core.rank.roles import Roles


def main(name: str) -> None:
    dataset = Dataset(name)
    scores = dataset.data("scores.parquet")
    judgement = Judgement.of(
        read_table(scores),
        Roles.from_json(read_notes(scores)["roles"]),
        Network.load(dataset.data("graph")),
        param(CalibrateSettings, "calibrate"),
    )
    write_table(dataset.data("verdicts.parquet"), judgement.verdicts)
    write_json(dataset.data("guarantee.json"), judgement.record())
    print(*judgement.statements, sep="\n")
