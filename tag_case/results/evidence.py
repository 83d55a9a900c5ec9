"""A dataset's stored files, as the evidence that views read."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from tag_case.results.inputs import plain_evidence
from tag_case.results.one_run import require_one_run
from tag_case.runtime.workspace import LOCAL, Dataset
from tag_core.base.errors import TagError
from tag_core.base.store import read_notes, read_table
from tag_core.evidence.evidence import Evidence
from tag_core.evidence.words import word_profiles
from tag_core.graph.network import Network
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import PROVISIONAL
from tag_core.train.pretrained import Pretrained
from tag_core.train.settings import TrainSettings


def full_evidence(dataset: Dataset) -> Evidence:
    """With all that earlier stages computed."""
    ready = {"brokers": read_table(dataset.data("brokers.parquet"))["broker_score"].to_numpy()}
    if len(ratings := read_table(dataset.data("llm.parquet"))["score"]):
        ready["llm"] = ratings.to_numpy()
    evidence = replace(plain_evidence(dataset), ready_scores=ready)
    return Pretrained.load(dataset.data("pretrained.parquet")).added_to(evidence)


def provisional_detector(dataset: Dataset, settings: TrainSettings) -> Detector:
    """A ranking by words and structure, for the time before the mail is embedded and the network trained."""
    network = Network.load(dataset.data("graph"))
    words = partial(_remembered_words, dataset, network)
    return Detector(Evidence.of_graph(network, words), "provisional", settings, PROVISIONAL)


def _remembered_words(dataset: Dataset, network: Network) -> np.ndarray | None:
    """Reading the words takes seconds, so the profiles are kept for as long as the mail and graph stand."""
    messages, path = dataset.data("messages.parquet"), LOCAL / "words" / f"{dataset.name}.parquet"
    try:
        require_one_run(dataset, ["messages.parquet", "graph"])
        files = [messages, *sorted(dataset.data("graph").glob("*.parquet"))]
        stamp = str([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    except (TagError, FileNotFoundError):  # new mail is being parsed, so the graph must do without words
        return None
    with suppress(TagError):
        if read_notes(path).get("made_from") == stamp:
            return Pretrained.load(path).word_profiles
    profiles = word_profiles(network, messages)
    with suppress(TagError, OSError):  # a case that cannot be written to still gets its ranking
        Pretrained(word_profiles=profiles).save(path, {"made_from": stamp})
    return profiles
