"""What lifts a person in the ranking, in words that name no view."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tag_core.rank.people_table import views_of
from tag_core.rank.surprise import surprise
from tag_core.rank.views.view import view_class


@dataclass(frozen=True)
class Standing:
    """Where a person stands on one measure, among everyone in scope."""

    rank: int  # the best among those tied
    above: float  # the share of people who score lower

    @property
    def words(self) -> str:
        """They follow "more than". The share is rounded down."""
        return {0.0: "nobody", 1.0: "anyone else"}.get(
            self.above, f"{int(self.above * 1000) / 10:g}% of people"
        )


@dataclass(frozen=True)
class Reason:
    view: str
    words: str
    share: float  # of the score's weight
    standing: Standing
    lift: float  # the share, times their surprise in this view: what it adds to the score; at least 0


class Reasons:
    """A person's `place` is their row in `ranked`."""

    def __init__(self, ranked: pa.Table, weights: dict[str, float]) -> None:
        views = [view for view in views_of(ranked) if weights.get(view, 0) > 0]
        self._shares = {view: weights[view] / sum(map(weights.__getitem__, views)) for view in views}
        measures = ["in_degree", *(f"{view}_score" for view in views)]
        self._values = {name: ranked[name].to_numpy() for name in measures}
        self._sorted = {name: np.sort(values) for name, values in self._values.items()}
        self._surprises = {view: surprise(self._values[f"{view}_score"]) for view in views}

    def of(self, place: int) -> list[Reason]:
        """What lifts them most comes first."""
        reasons = []
        for view, share in self._shares.items():
            lift = share * max(float(self._surprises[view][place]), 0.0)
            standing = self.standing(f"{view}_score", place)
            reasons.append(Reason(view, view_class(view).reason, share, standing, lift))
        return sorted(reasons, key=lambda reason: (-reason.lift, -reason.share))

    def standing(self, measure: str, place: int) -> Standing:
        everyone, value = self._sorted[measure], self._values[measure][place]
        lower, at_most = everyone.searchsorted(value, "left"), everyone.searchsorted(value, "right")
        return Standing(int(len(everyone) - at_most) + 1, float(lower / max(len(everyone) - 1, 1)))
