"""Train the autoencoder. It sees no labels, so a change of labels does not repeat it."""

import os

import numpy as np
import pyarrow as pa
from safetensors.numpy import save_file

from tag_case.results.inputs import plain_evidence
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import FORMAT_NOTE, replacing, write_table
from tag_core.rank.detectors import VIEWS_OF, DetectorName
from tag_core.train.settings import AutoencoderSettings


def main(name: str) -> None:
    dataset = Dataset(name)
    scores, weights = np.empty(0), {}
    if "tag" in VIEWS_OF[param(DetectorName, "detector")]:
        # Huge pages for torch, which on a large graph otherwise spends half its time in page faults.
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
        from tag_core.train.fitting import fit

        settings = param(AutoencoderSettings, "train", "autoencoder")
        trained = fit(plain_evidence(dataset), settings, param(int, "train", "seed"))
        scores, weights = trained.scores, trained.weights
        print(f"Trained the autoencoder on {len(scores):,} people.")
    write_table(dataset.data("pretrained.parquet"), pa.table({"score": scores}))
    with replacing(dataset.data("autoencoder.safetensors")) as scratch:
        save_file(weights, scratch, FORMAT_NOTE)
