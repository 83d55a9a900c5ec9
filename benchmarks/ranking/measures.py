"""What is measured of one ranking on one task. Each figure is a list with one value for each draw."""

from collections.abc import Callable

import numpy as np

from benchmarks.ranking.tasks import Task
from tag_core.evaluate.ranking import Separation
from tag_core.evaluate.review_loop import STARTING_SUBJECTS, dossiers_read
from tag_core.rank.roles import Known

Rank = Callable[[Known], np.ndarray]
LOOPS = 10  # for each task, shared between its groups
LARGEST_REVIEWED_GROUP = 100


def average_precision(scores: np.ndarray, task: Task, known: np.ndarray, hidden: np.ndarray) -> float:
    """Among the judged people who are not known, at their own prevalence. Ties count against the ranking."""
    others = np.zeros(len(scores), bool)
    others[task.judged], others[known], others[hidden] = True, False, False
    separation = Separation.of(scores, hidden, np.flatnonzero(others))
    return float(np.mean(separation.found / (separation.found + separation.false)))


def precisions(rank: Rank, task: Task, count: int) -> list[float]:
    return [average_precision(rank(Known(known)), task, known, hidden) for known, hidden in task.draws(count)]


def loops(rank: Rank, task: Task) -> list[float]:
    if max(map(len, task.groups)) > LARGEST_REVIEWED_GROUP:
        return []
    return [dossiers_read(rank, *draw, task.judged) for draw in task.draws(STARTING_SUBJECTS, LOOPS)]
