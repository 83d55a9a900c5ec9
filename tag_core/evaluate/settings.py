"""The evaluation protocol."""

from typing import Literal

from pydantic import Field

from tag_core.base.settings import Settings


class EvaluateSettings(Settings):
    seeds: int = Field(default=20, ge=1)
    # auto counts only the cleared people as negatives where the labels list most of those who wrote mail.
    negatives: Literal["auto", "everyone", "cleared"] = "auto"
    # paper trains the autoencoder on 80% of the negatives alone, calibrates on 10% and tests on 10%.
    split: Literal["halves", "paper"] = "halves"
    # How many review loops to simulate. Each starts from three subjects, and ranks after each decision.
    review_loops: int = Field(default=0, ge=0)
