"""The Poincaré ball of curvature -c, as pure functions. Use float64: float32 saturates at norm 3."""

import torch
from torch import Tensor

_TINY = 1e-15
_MAX_RADIUS = 1 - 1e-7


def _length(x: Tensor) -> Tensor:
    """The Euclidean norm, kept off zero."""
    return torch.linalg.vector_norm(x, dim=-1, keepdim=True).clamp_min(_TINY)


def exp_map(tangent: Tensor, c: Tensor) -> Tensor:
    """Equation 10: from the tangent space at the origin onto the ball."""
    reach = c.sqrt() * _length(tangent)
    return tangent * (reach.tanh().clamp_max(_MAX_RADIUS) / reach)


def squared_gaps(x: Tensor, y: Tensor) -> Tensor:
    """Squared Euclidean distances from each row of x to each row of y. Leading axes are batches."""
    return torch.cdist(x, y, compute_mode="donot_use_mm_for_euclid_dist").square()  # exact for close points


def distances(x: Tensor, y: Tensor, c: Tensor) -> Tensor:
    """Geodesic distances from each row of x to each row of y."""
    room = (1 - c * _length(x) ** 2) * (1 - c * _length(y) ** 2).mT
    return 2 * (c * squared_gaps(x, y) / room + _TINY**2).sqrt().asinh() / c.sqrt()
