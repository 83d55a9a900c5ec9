"""How brokers are found."""

from typing import Literal

from pydantic import Field

from tag_core.base.settings import Settings


class BrokerSettings(Settings):
    seed: int = Field(default=0, ge=0)
    # natural: communities of any number and size. metis: the paper's equal parts.
    start: Literal["natural", "metis"] = "natural"
    # The number of METIS parts, d. null: one per 500 people, and more on small graphs.
    parts: int | None = Field(default=None, ge=1)
    # reduced: Embed(k+beta). dense: Embed(d), whose memory is people times communities.
    form: Literal["reduced", "dense"] = "reduced"
    k: int | None = Field(default=None, ge=1, le=256)  # entries in the objective; null: the mean degree
    beta: int | None = Field(default=None, ge=0, le=256)  # spare entries; null: k/4
    # per_person: each step is scaled by the person's degree. shared: the paper's one step for all.
    step: Literal["per_person", "shared"] = "per_person"
    iterations: int = Field(default=50, ge=1, le=10_000)  # at most
    tolerance: float = Field(default=0.001, ge=0)  # stop at this relative gain
    # main: a contact counts towards their main community only. paper: AScore's two noise rules.
    score: Literal["main", "paper"] = "main"
    threshold: float | None = Field(default=None, ge=1)  # a broker scores above it; null: from the scores


# The published method, with its threshold for LFR graphs at mixing 0.4.
PAPER = BrokerSettings(start="metis", step="shared", score="paper", threshold=3.3)
