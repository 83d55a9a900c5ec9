"""What ranks people, and how the known subjects are shared between guiding and calibrating."""

from typing import Literal

from pydantic import Field

from tag_core.base.settings import Settings

VIEW_WORDS = {
    "tag": "fits the network's usual patterns of position and text badly (the TAG autoencoder)",
    "standing": "is written to by people who write to well-known people",
    "content": "has mail that is unusual in content, for the amount of it",
    "similar": "writes and receives mail like that of the known subjects",
    "circle": "shares small-group mail with the known subjects",
    "position": "has a place in the network like that of the known subjects",
    "tag_guided": "lies near the known subjects in TAG's hyperbolic embedding",
    "brokers": "joins communities that are otherwise separate",
    "in_degree": "is written to by many people",
    "llm": "has mail that a language model rates as suspect",
}


class AutoencoderSettings(Settings):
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
    autoencoder: AutoencoderSettings = AutoencoderSettings()
