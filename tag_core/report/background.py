"""What is said of the case as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Background:
    """What the steps before the ranking recorded."""

    name: str
    synthetic: bool
    intake: dict[str, Any]
    scope: dict[str, Any]
    cut_share: float | None = None  # of the embedded texts, those that ran past the token limit


@dataclass(frozen=True)
class Basis:
    """What a ranking rests on."""

    detector: str
    labels: dict[str, Any]  # as in labels.json
    guarantee: dict[str, Any] | None  # as in guarantee.json; None while the ranking is provisional
    drawn: bool = False  # whether people have been drawn at random, to be cleared
    undecided: Sequence[int] | np.ndarray = ()  # the numbers of those among them who still need a decision
