"""A dataset's stored files, as the evidence that views read."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from tag_case.results.inputs import plain_evidence
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import read_table
from tag_core.evidence.evidence import Evidence
from tag_core.graph.network import Network
from tag_core.rank.detector import Detector
from tag_core.train.settings import TrainSettings


def full_evidence(dataset: Dataset) -> Evidence:
    """With the scores that earlier stages computed."""
    ready = {"brokers": read_table(dataset.data("brokers.parquet"))["broker_score"].to_numpy()}
    for view, file in (("tag", "pretrained.parquet"), ("llm", "llm.parquet")):
        if len(scores := read_table(dataset.data(file))["score"]):
            ready[view] = scores.to_numpy()
    return replace(plain_evidence(dataset), ready_scores=ready)


def provisional_detector(dataset: Dataset, settings: TrainSettings) -> Detector:
    """A ranking for the time before the mail is embedded and the network trained. It needs only the graph."""
    network = Network.load(dataset.data("graph"))
    writes_to = network.counts.sign().astype(np.int32)
    degrees = pa.table({"in_degree": writes_to.sum(axis=0), "out_degree": writes_to.sum(axis=1)})
    evidence = Evidence(network, degrees, np.full(network.mail.num_rows, -1), list)
    return Detector(evidence, "provisional", settings, ("standing", "circle", "position"))
