"""The review loop: read the best lead's dossier, decide truly, and rank again."""

from collections.abc import Callable

import numpy as np

from tag_core.evaluate.protocol import Truth
from tag_core.rank.detector import Detector
from tag_core.rank.roles import Known

STARTING_SUBJECTS, RECALL = 3, 0.8
BATCH_GROWTH = 50  # with every so many dossiers read, one more is read before the next ranking


def dossiers_read(
    rank: Callable[[Known], np.ndarray], known: np.ndarray, hidden: np.ndarray, listed: np.ndarray
) -> int:
    """How many of the `listed` people must be read to find RECALL of the `hidden` subjects."""
    subjects, cleared = known, np.empty(0, np.int64)
    # Tied people are read in a random order, since the order of their names may give the subjects away.
    unread = np.random.default_rng(known).permutation(np.setdiff1d(listed, known))
    wanted, read = int(np.ceil(RECALL * len(hidden))), 0
    while wanted:
        places = np.argsort(-rank(Known(subjects, cleared))[unread], kind="stable")[
            : 1 + read // BATCH_GROWTH
        ]
        found = np.isin(leads := unread[places], hidden)
        if found.sum() >= wanted:
            return read + int(np.flatnonzero(found)[wanted - 1]) + 1
        subjects, cleared = np.union1d(subjects, leads[found]), np.union1d(cleared, leads[~found])
        unread, wanted, read = np.delete(unread, places), wanted - int(found.sum()), read + len(leads)
    return read


def mean_dossiers_read(detector: Detector, truth: Truth, loops: int) -> float:
    """Each loop starts from other subjects. Only those who are subjects or negatives are read."""
    listed, counts = np.union1d(truth.subjects, truth.negatives), []
    for seed in range(detector.settings.seed, detector.settings.seed + loops):
        known, hidden = np.split(
            np.random.default_rng([seed, 2]).permutation(truth.subjects), [STARTING_SUBJECTS]
        )
        counts.append(
            dossiers_read(lambda guides: detector.rank(guides).scores, np.sort(known), hidden, listed)
        )
    return round(float(np.mean(counts)), 1)
