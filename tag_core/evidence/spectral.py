"""The leading eigenvectors of the ties, which place people of one community close together."""

import numpy as np
from scipy.linalg import qr

from tag_core.evidence.profiles import unit
from tag_core.evidence.ties import Ties

AXES, SPARE_AXES = 48, 16
PEOPLE_PER_AXIS = 8  # a small network has fewer communities to tell apart
ROUNDS, STEPS = 8, 3


def spectral_axes(ties: Ties) -> np.ndarray:
    """One row of unit length for each person, or of zeros for a person without ties.

    Each person's total is raised by the mean total. Otherwise the leading axes would each describe a few
    people on the fringe (regularised spectral clustering; Qin and Rohe, 2013).
    """
    people = len(ties.totals)
    scale = ((ties.totals + ties.totals.mean()) ** -0.5).astype(np.float32)[:, None]

    def spread(columns: np.ndarray) -> np.ndarray:
        return scale * (ties.strengths @ (scale * columns))

    count = min(AXES, max(people // PEOPLE_PER_AXIS, 2))
    basis = np.random.default_rng(0).standard_normal((people, min(count + SPARE_AXES, people)), np.float32)
    for _ in range(ROUNDS):  # subspace iteration, shifted so that negative eigenvalues fade
        for _ in range(STEPS):
            basis += 2 * spread(basis)
        basis = qr(basis, mode="economic", overwrite_a=True, check_finite=False)[0].copy(order="C")
    values, vectors = np.linalg.eigh(basis.T @ spread(basis))
    axes = basis @ (vectors[:, -count:] * values[-count:].clip(0))
    return unit(axes * np.float32(1e3) * (np.diff(ties.strengths.indptr) > 0)[:, None])
