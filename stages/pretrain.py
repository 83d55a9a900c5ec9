"""Learn all that needs no labels, so that a change of labels does not repeat it."""

import os

from safetensors.numpy import save_file

from tag_case.results.inputs import plain_evidence
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import FORMAT_NOTE, replacing
from tag_core.evidence.words import word_profiles
from tag_core.graph.network import Network
from tag_core.rank.detectors import VIEWS_OF, DetectorName
from tag_core.train.pretrained import Pretrained
from tag_core.train.settings import TrainSettings


def main(name: str) -> None:
    dataset, settings = Dataset(name), param(TrainSettings, "train")
    views = VIEWS_OF[param(DetectorName, "detector")]
    # Huge pages for torch, which on a large graph otherwise spends half its time in page faults.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    ties = autoencoder = words = None
    if "nearby" in views:
        from tag_core.train.ties.fitting import fit_ties

        ties = fit_ties(plain_evidence(dataset), settings.ties, settings.seed)
        print(f"Trained the network on the ties of {len(ties.points.coordinates):,} people.")
    if "tag" in views:
        from tag_core.train.fitting import fit

        autoencoder = fit(plain_evidence(dataset), settings.autoencoder, settings.seed)
        print(f"Trained the autoencoder on {len(autoencoder.scores):,} people.")
    if "similar" in views:
        words = word_profiles(Network.load(dataset.data("graph")), dataset.data("messages.parquet"))
    learned = Pretrained(autoencoder.scores if autoencoder else None, ties.points if ties else None, words)
    learned.save(dataset.data("pretrained.parquet"))
    for file, model in (("ties", ties), ("autoencoder", autoencoder)):
        with replacing(dataset.data(f"{file}.safetensors")) as scratch:
            save_file(model.weights if model else {}, scratch, FORMAT_NOTE)
