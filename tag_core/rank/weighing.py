"""One score from several views, each weighed by how well it finds the guides."""

import numpy as np
from scipy.optimize import nnls

from tag_core.evidence.evidence import Evidence
from tag_core.rank.roles import Known
from tag_core.rank.views.view import Expected

PRIOR_GUIDES = 4  # a view's `expected` counts as this many guides
LONE_GUIDE = 0.4  # and a lone guide as this much of one
RIDGE = 2.0
CLEARED_TO_HALVE = 3  # with so many cleared guides for each subject, `doubt` is a half
ENOUGH_TIES_EACH, ENOUGH_PEOPLE = 8, 4000  # at either, a network is halfway from few ties to many


def expectation(expected: Expected, evidence: Evidence, has_text: bool) -> float:
    """A blend of the three expectations, by how far this network is of each kind."""
    ties_each = evidence.ties.strengths.nnz / len(evidence)
    odds = (ties_each / ENOUGH_TIES_EACH) ** 2 + len(evidence) / ENOUGH_PEOPLE
    acquainted = (odds * expected.many_ties + expected.few_ties) / (odds + 1)
    mutual = evidence.mutual_share if has_text else 1.0  # a bare edge list may give each tie in one direction
    return mutual * acquainted + (1 - mutual) * expected.strangers


def doubt(guides: Known) -> float:
    """How far the decisions have gone against the ranking: 0 with nobody cleared, and near 1 with many."""
    subjects, cleared = len(guides.subjects), len(guides.cleared)
    return cleared / (cleared + CLEARED_TO_HALVE * subjects) if subjects else 0.0


def view_weights(
    surprises: np.ndarray, expected: np.ndarray, guided: np.ndarray, guides: Known
) -> np.ndarray:
    """Fisher's discriminant between subjects and everyone, with no negative weight. The weights sum to 1.

    `surprises` has a row for each view, and `guided` says which of them the guides voted in.
    """
    if len(subjects := guides.subjects):
        # In a guided view, a lone guide has nobody to be found from.
        seen = len(subjects) if len(subjects) > 1 else LONE_GUIDE * ~guided
        expected = (seen * surprises[:, subjects].mean(1) + PRIOR_GUIDES * expected) / (seen + PRIOR_GUIDES)
    covariance = np.einsum("ik,jk->ij", surprises, surprises) / surprises.shape[1]
    root = np.linalg.cholesky(covariance + RIDGE * np.eye(len(expected)))
    weights = nnls(root.T, np.linalg.solve(root, expected))[0]
    weights[~guided] *= 1 - doubt(guides)  # an unguided view learns nothing from decisions, so it fades
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


def combined(surprises: np.ndarray, weights: np.ndarray, guided: np.ndarray, guides: Known) -> np.ndarray:
    """The weighted mean of the surprises. With `doubt`, the guided views' part becomes a soft maximum.

    Once the people on whom the views agree have been cleared, one strong view is enough to make a lead.
    """
    parts, sharpness, share = surprises * weights[:, None], doubt(guides), weights[guided].sum()
    if not (sharpness and share):
        return parts.sum(0)
    raised = (np.exp(sharpness * surprises[guided]) * weights[guided, None]).sum(0) / share
    return share * np.log(raised) / sharpness + parts[~guided].sum(0)
