"""One score from several views, each weighed by how well it finds the guides."""

import numpy as np
from scipy.optimize import nnls

from tag_core.evidence.evidence import Evidence

PRIOR_GUIDES = 6  # the expectations below count as this many guides
RIDGE = 2.0


def expectations(evidence: Evidence, has_subjects: bool) -> dict[str, float]:
    """How many standard deviations high a subject is expected to be in each view, before any is seen.

    Where people write to each other, their ties and standing tell most. In a heap of mail from strangers,
    content and position do.
    """
    mutual, guided = evidence.mutual_share if evidence.has_text else 1.0, 1.0 if has_subjects else 0.1
    return {
        "tag": 0.5 * mutual,
        "standing": mutual,
        "content": 1.5 * (1 - mutual),
        "similar": 1.5 * guided,
        "circle": 4 * mutual * guided,
        "position": 1.5 * (1 - mutual) * guided,
    }


def view_weights(surprises: np.ndarray, expected: np.ndarray, guides: np.ndarray) -> np.ndarray:
    """Fisher's discriminant between subjects and everyone, with no negative weight. The weights sum to 1."""
    if len(guides) > 1:  # a lone guide has nobody to be found from
        expected = (surprises[guides].sum(0) + PRIOR_GUIDES * expected) / (len(guides) + PRIOR_GUIDES)
    root = np.linalg.cholesky(surprises.T @ surprises / len(surprises) + RIDGE * np.eye(len(expected)))
    weights = nnls(root.T, np.linalg.solve(root, expected))[0]
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))
