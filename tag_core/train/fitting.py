"""Training the autoencoder (section 3.2.2)."""

from dataclasses import dataclass

import numpy as np
import torch

from tag_core.base.errors import TagError
from tag_core.evidence.evidence import Evidence
from tag_core.train.autoencoder import Autoencoder
from tag_core.train.autoencoder_inputs import autoencoder_inputs
from tag_core.train.settings import AutoencoderSettings

DISTANCE_IN_SCORE = 0.1  # in full, it would drown the error


@dataclass(frozen=True)
class Fit:
    scores: np.ndarray
    weights: dict[str, np.ndarray]
    spread: float  # of the points on the ball: near zero if the model has collapsed


def fit(
    evidence: Evidence, settings: AutoencoderSettings, seed: int, normal: np.ndarray | None = None
) -> Fit:
    """Learn to reconstruct the `normal` people, who by default are everyone."""
    inputs = autoencoder_inputs(evidence, settings)
    del evidence  # its text profiles are as large as the inputs, and the caller may not need them
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        model = Autoencoder(inputs, settings).to(inputs.features.device)
    optimiser = torch.optim.Adam(model.parameters(), settings.learning_rate)
    for _ in range(settings.epochs):
        optimiser.zero_grad()
        result = model(inputs)
        losses = result.error + settings.prototype_weight * result.distance  # equation 14
        (losses if normal is None else losses[normal]).mean().backward()
        optimiser.step()
    with torch.no_grad():
        result = model(inputs)
        if settings.form == "paper":
            scores = result.error  # equation 11
        else:
            scores = result.error + DISTANCE_IN_SCORE * result.distance
    if not scores.isfinite().all():
        raise TagError("training diverged: lower train.autoencoder.learning_rate")
    weights = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    return Fit(scores.double().cpu().numpy(), weights, float(result.points.var(0, correction=0).sum().sqrt()))
