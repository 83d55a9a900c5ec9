"""Where the trained network has placed each person."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Points:
    coordinates: np.ndarray  # one row for each person
    curvature: float = 0.0  # the c of a Poincaré ball; 0 where straight lines order the distances rightly

    @cached_property
    def _room(self) -> np.ndarray:
        return 1 - self.curvature * np.einsum("ij,ij->i", self.coordinates, self.coordinates)

    def remoteness(self, person: int) -> np.ndarray:
        """It orders everyone as their distance from this person does."""
        gaps = self.coordinates - self.coordinates[person]
        return np.einsum("ij,ij->i", gaps, gaps) / self._room
