"""The common scale on which views are added up."""

import numpy as np


def surprise(scores: np.ndarray) -> np.ndarray:
    """-ln of the share who score as high, less 1 so that its mean is about 0 and its spread about 1.

    Ties share their middle rank. Unlike a plain rank, it tells the top 0.1% from the top 1%.
    """
    _, place, counts = np.unique(scores, return_inverse=True, return_counts=True)
    return -np.log1p(-(counts.cumsum() - (counts - 1) / 2) / (len(scores) + 1))[place] - 1
