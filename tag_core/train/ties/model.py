"""EdgeConv with edge text, a GCN layer, and a map into the space where distance predicts a tie."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tag_core.evidence.points import Points
from tag_core.evidence.profiles import unit
from tag_core.train import geometry
from tag_core.train.settings import TieSettings

HIDDEN, DROPOUT = 64, 0.3


class TieModel(nn.Module):
    def __init__(self, columns: int, settings: TieSettings) -> None:
        super().__init__()
        self.geometry = settings.geometry
        self.phi = nn.Linear(columns, HIDDEN)  # phi_edge, phi_node and phi_final are linear, so they are one
        self.own, self.others = nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.out = nn.Linear(HIDDEN, settings.size)
        self.log_curvature = nn.Parameter(torch.zeros((), dtype=torch.float64))
        self.log_sharpness = nn.Parameter(torch.zeros(()))  # the inverse of the temperature

    def edge_conv(self, pooled: Tensor) -> Tensor:
        """Equation 4, on rows of `tie_inputs`."""
        if self.training:
            pooled = pooled * (torch.rand_like(pooled) > DROPOUT) / (1 - DROPOUT)
        return self.phi(pooled).relu()

    def place(self, own: Tensor, mean_of_contacts: Tensor) -> Tensor:
        """Equations 9 and 10. A person's own state has its own weights, or a hub's would be drowned."""
        tangent = self.out((self.own(own) + self.others(mean_of_contacts)).relu())
        if self.geometry == "hyperbolic":
            return geometry.exp_map(tangent.double(), self.log_curvature.exp())
        return functional.normalize(tangent, dim=-1) if self.geometry == "spherical" else tangent

    def loss(self, people: Tensor, contacts: Tensor, strangers: Tensor) -> Tensor:
        """The cross-entropy of picking each person's contact out from among the strangers, by distance."""
        gaps = [self._distances(people[:, None], contacts[:, None])[:, 0], self._distances(people, strangers)]
        return -(-self.log_sharpness.exp() * torch.cat(gaps, 1)).log_softmax(1)[:, 0].mean()

    def points(self, places: Tensor) -> Points:
        coordinates = places.numpy()
        if self.geometry == "hyperbolic":
            return Points(coordinates, self.log_curvature.exp().item())
        if self.geometry == "spherical":  # everyone fills one cap of the sphere: take angles from its middle
            coordinates = unit(coordinates - coordinates.mean(0))
        return Points(coordinates)

    def _distances(self, x: Tensor, y: Tensor) -> Tensor:
        if self.geometry == "hyperbolic":
            return geometry.distances(x, y, self.log_curvature.exp()).float()
        gaps = torch.cdist(x, y)
        return 2 * gaps.square() if self.geometry == "spherical" else gaps
