"""What ranks people, and how the known subjects are shared between guiding and calibrating."""

from typing import Literal

from pydantic import Field

from tag_core.base.settings import Settings


class TieSettings(Settings):
    """Of the network that is trained to predict ties, for the view `nearby`."""

    geometry: Literal["spherical", "euclidean", "hyperbolic"] = "spherical"
    size: int = Field(default=32, ge=2, le=1024)  # the dimensions of a person's point
    edge_text: bool = True
    steps: int = Field(default=300, ge=1)
    learning_rate: float = Field(default=0.01, gt=0)


class AutoencoderSettings(Settings):
    """Of the paper's autoencoder, for the view `tag`."""

    geometry: Literal["hyperbolic", "euclidean"] = "hyperbolic"
    pooling: Literal["mean", "sum", "max"] = "sum"  # AGG in equation 4
    # fixed reconstructs the centralities and pooled text. paper reconstructs EdgeConv's own output from
    # incoming mail alone, as published, and collapses.
    form: Literal["fixed", "paper"] = "fixed"
    size: int = Field(default=32, ge=2, le=1024)  # of the hidden layers and the embedding
    prototypes: int = Field(default=1, ge=1, le=1000)
    prototype_weight: float = Field(default=1.0, ge=0)
    epochs: int = Field(default=60, ge=1)
    learning_rate: float = Field(default=0.01, gt=0)


class TrainSettings(Settings):
    seed: int = Field(default=0, ge=0)
    guides: int = Field(default=5, ge=0)  # known subjects who guide; the rest calibrate
    min_calibrators: int = Field(default=5, ge=1)  # if fewer would be left, all guide
    # Say true only if the cleared people were drawn at random. They then calibrate the false-alarm rate.
    cleared_at_random: bool = False
    ties: TieSettings = TieSettings()
    autoencoder: AutoencoderSettings = AutoencoderSettings()
