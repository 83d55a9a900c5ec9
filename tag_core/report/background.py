"""What is said of the case as a whole."""

from dataclasses import dataclass
from typing import Any

from tag_core.rank.roles import Roles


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
    weights: dict[str, float]  # of each view in the score
    roles: Roles
    absent: list[str]  # who is labelled, but not in the mail or not in scope
    guarantee: dict[str, Any] | None  # as in guarantee.json; None while the ranking is provisional
