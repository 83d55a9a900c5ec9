"""Score how far each person joins otherwise separate communities."""

import numpy as np

from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import write_table
from tag_core.brokers.detect import find_brokers
from tag_core.brokers.settings import BrokerSettings
from tag_core.graph.network import Network


def main(name: str) -> None:
    dataset, settings = Dataset(name), param(BrokerSettings, "brokers")
    brokers = find_brokers(Network.load(dataset.data("graph")).counts, settings)
    write_table(dataset.data("brokers.parquet"), brokers.table(), {"threshold": repr(brokers.threshold)})
    communities = np.unique(brokers.community[brokers.community >= 0])
    print(
        f"{len(brokers.scores):,} people in {len(communities):,} communities; "
        f"{brokers.flagged.sum():,} scoring over {brokers.threshold:.2f} marked as brokers"
    )
