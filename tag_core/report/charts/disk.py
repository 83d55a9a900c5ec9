"""Places on the Poincaré disk whose hyperbolic distances follow given graph distances."""

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

DIAMETER = 5.5  # the longest distance, which leaves the outermost points at about 0.9 of the radius


def lay_out(distances: np.ndarray) -> np.ndarray:
    """A point of the unit disk for each row. Pairs at an infinite distance are put furthest apart.

    It minimises the stress, the sum of ((found - wanted) / wanted) ** 2, on the hyperboloid.
    """
    count = len(distances)
    if count < 2:
        return np.zeros((count, 2))
    longest = max(distances[np.isfinite(distances)].max(), 1.0)
    wanted = np.where(np.isfinite(distances), distances, 1.1 * longest)
    wanted *= DIAMETER / wanted.max()
    weight = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)

    def stress(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(count, 2)
        height = _height(points)
        cosh = np.maximum(np.outer(height, height) - points @ points.T, 1 + 1e-9)
        error = np.arccosh(cosh) - wanted
        pull = 4 * weight * error / np.sqrt(cosh**2 - 1)
        slope = (pull @ height / height)[:, None] * points - pull @ points
        return float((weight * error**2).sum()), slope.ravel()

    start = _classical(wanted) + np.random.default_rng(0).normal(0, 0.05, (count, 2))
    with threadpool_limits(1):  # on matrices this small, more threads only wait for each other
        best = minimize(stress, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 300})
    points = _centred(best.x.reshape(count, 2))
    return points / (1 + _height(points))[:, None]


def geodesic(start: np.ndarray, end: np.ndarray) -> float:
    """The radius of the arc between two points, positive if it turns anticlockwise; 0 if it is straight."""
    cross = start[0] * end[1] - start[1] * end[0]
    if abs(cross) < 1e-4:
        return 0.0
    centre = np.linalg.solve(2 * np.array([start, end]), [start @ start + 1, end @ end + 1])
    return float(-np.sign(cross) * np.sqrt(centre @ centre - 1))


def _height(points: np.ndarray) -> np.ndarray:
    return np.sqrt(1 + (points**2).sum(axis=1))


def _classical(distances: np.ndarray) -> np.ndarray:
    """Classical scaling into the plane, as a start."""
    squares = distances**2
    values, vectors = np.linalg.eigh(
        (squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean()) / 2
    )
    return vectors[:, -2:] * np.sqrt(np.maximum(values[-2:], 0))


def _centred(points: np.ndarray) -> np.ndarray:
    """The same points after the isometry that takes their centroid to the origin."""
    height = _height(points)
    shift = points.mean(axis=0) / np.sqrt(height.mean() ** 2 - points.mean(axis=0) @ points.mean(axis=0))
    lift = np.sqrt(1 + shift @ shift)
    return points + np.outer(points @ shift / (1 + lift) - height, shift)
