"""The size and speed of encoders and autoencoders. Each time is taken by the clock and in CPU seconds."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tag_core.embed.encoder import load_encoder
from tag_core.embed.model_files import locate, model_files
from tag_core.embed.settings import HASHED, EmbedSettings
from tag_core.evidence.evidence import Evidence
from tag_core.rank.detector import Detector
from tag_core.train.autoencoder import Autoencoder
from tag_core.train.autoencoder_inputs import autoencoder_inputs
from tag_core.train.settings import TrainSettings


class Stopwatch:
    def __init__(self) -> None:
        self._laps: list[tuple[float, float]] = []

    @contextmanager
    def lap(self) -> Iterator[None]:
        clock, cpu = time.perf_counter(), time.process_time()
        yield
        self._laps.append((time.perf_counter() - clock, time.process_time() - cpu))

    def mean(self) -> dict[str, float]:
        return dict(zip(("clock", "cpu"), np.mean(self._laps, axis=0).tolist(), strict=True))


class TimedDetector(Detector):
    """It times the training that each trial of the paper's split asks for."""

    def __init__(self, evidence: Evidence, name: str, settings: TrainSettings) -> None:
        super().__init__(evidence, name, settings)
        self.training = Stopwatch()

    def retrained(self, normal: np.ndarray, settings: TrainSettings) -> Detector:
        with self.training.lap():
            return super().retrained(normal, settings)


def autoencoder_cost(detector: TimedDetector) -> dict[str, Any]:
    """Of a detector that has been evaluated. Inference pools the text and scores everyone."""
    settings, inference = detector.settings.autoencoder, Stopwatch()
    with inference.lap(), torch.no_grad():
        inputs = autoencoder_inputs(replace(detector.evidence), settings)  # a copy has pooled nothing yet
        model = Autoencoder(inputs, settings).to(inputs.features.device)
        model(inputs).error.cpu()
    return {
        "parameters": sum(weight.numel() for weight in model.parameters()),
        "bytes": sum(weight.nbytes for weight in model.parameters()),
        "training": detector.training.mean(),
        "inference": inference.mean(),
    }


def encoder_cost(settings: EmbedSettings, texts: Sequence[str]) -> dict[str, Any]:
    """`seconds` is for all of `texts`, once the model is loaded."""
    encoder, watch, size = load_encoder(settings), Stopwatch(), 0
    encoder.encode(sorted(texts, key=len)[-1:])  # the first long text makes it prepare its int8 form
    with watch.lap():
        encoder.encode(texts)
    if settings.model != HASHED:
        folder = locate(settings.model)
        size = sum((folder / name).stat().st_size for name in model_files(folder) if "safetensors" in name)
    return {
        "name": Path(settings.model).name,
        "parameters": encoder.parameters,
        "bytes": size,
        "texts": len(texts),
        "seconds": watch.mean(),
    }
