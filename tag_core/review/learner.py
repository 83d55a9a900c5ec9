"""Logistic regression from a matter's marks to a score for every message."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from threadpoolctl import ThreadpoolController

from tag_core.review.collection import Collection

_STRENGTH = 1.5  # the weight of one mark against the penalty on the coefficients
_BACKGROUND, _BACKGROUND_WEIGHT = 200, 0.25  # random unread messages, taken as irrelevant
_SHORTLIST = 10_000  # the best unread messages by their terms, whose vectors are then weighed too
_INTERCEPT = 4.0  # the constant feature; at this size its coefficient is hardly penalised
_NEWTON_STEPS = 4


@dataclass(frozen=True)
class Examples:
    rows: np.ndarray
    relevant: np.ndarray
    weights: np.ndarray
    description: str  # it counts as one relevant message


@dataclass(frozen=True)
class Model:
    scores: np.ndarray  # log odds, for every message
    coefficients: np.ndarray  # of the terms
    taught: bool  # whether anything relevant was there to learn from


@ThreadpoolController().wrap(limits=1, user_api="blas")  # at these sizes more threads only spin
def learn(collection: Collection, examples: Examples, unread: np.ndarray) -> Model:
    """The same examples always give the same model, on whichever machine and in whichever process."""
    features, meanings, candidates = collection.features, collection.meanings, np.flatnonzero(unread)
    random = np.random.default_rng(len(examples.rows))
    background = random.choice(candidates, min(_BACKGROUND, len(candidates)), replace=False)
    rows = np.concatenate([examples.rows, background])
    terms = sparse.vstack([features.take(rows), features.of_text(examples.description)], format="csr")
    used, places = np.unique(terms.indices, return_inverse=True)
    terms = sparse.csr_array((terms.data, places.astype(np.int32), terms.indptr), (len(rows) + 1, len(used)))
    # In all but its words the description is an average message, so that it favours no odd one.
    words, average = terms[-1:], terms[len(examples.rows) : -1].sum(axis=0) / max(len(background), 1)
    terms = sparse.vstack([terms[:-1], words + sparse.csr_array(average[None])], format="csr")
    relevant = np.concatenate([examples.relevant, np.zeros(len(background)), [1]])
    described = float(words.count_nonzero() > 0)
    weights = np.concatenate([examples.weights, np.full(len(background), _BACKGROUND_WEIGHT), [described]])
    dense = np.zeros((len(weights), 1 + (meanings.size if meanings else 0)), np.float32)
    dense[:, 0] = _INTERCEPT
    if meanings:
        dense[:-1, 1:] = meanings.take(rows)
    of_terms, of_dense = _fit(terms, dense, relevant, _STRENGTH * weights)

    coefficients = np.zeros(features.columns, np.float32)
    coefficients[used] = of_terms
    scores = features.times(coefficients) + _INTERCEPT * of_dense[0]
    if meanings:
        shortlist = best(scores, candidates, _SHORTLIST)
        added = meanings.take(shortlist) @ of_dense[1:]
        scores += added.min(initial=0)  # so that the rest stay behind the shortlist
        scores[shortlist] += added - added.min(initial=0)
    return Model(scores, coefficients, bool(relevant @ weights))


def best(scores: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """The `count` of these rows with the highest scores, best first. Ties go by row."""
    if count < len(rows):
        among = scores[rows]
        rows = rows[among >= np.partition(among, -count)[-count]]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def _fit(
    terms: sparse.csr_array, dense: np.ndarray, relevant: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Newton's method on the L2-penalised loss. Importing scikit-learn would take longer than all of this."""
    split, transposed = terms.shape[1], terms.T

    def forward(vector: np.ndarray) -> np.ndarray:
        return terms @ vector[:split] + dense @ vector[split:]

    def backward(vector: np.ndarray) -> np.ndarray:
        single = vector.astype(np.float32)
        return np.concatenate([transposed @ single, single @ dense])

    def step(coefficients: np.ndarray) -> np.ndarray:
        chances = chance(forward(coefficients))
        curvature = weights * chances * (1 - chances)
        shape = (len(coefficients),) * 2
        hessian = LinearOperator(shape, lambda v: v + backward(curvature * forward(v)), dtype=np.float32)
        return cg(hessian, coefficients + backward(weights * (chances - relevant)), rtol=0.03, maxiter=30)[0]

    coefficients = np.zeros(split + dense.shape[1], np.float32)
    # Starting from the base rate keeps the intercept from swamping the first steps.
    coefficients[split] = np.log((weights @ relevant + 0.01) / (weights @ (1 - relevant) + 0.01)) / _INTERCEPT
    for _ in range(_NEWTON_STEPS):
        coefficients -= step(coefficients)
    return coefficients[:split], coefficients[split:]


def chance(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2
