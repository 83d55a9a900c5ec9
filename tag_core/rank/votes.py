"""How the guides' opinions add up within one view.

Each guide ranks everyone by nearness to them, and gives votes that fall with the square root of the rank.
So a guide with little mail has as much say as a busy one, and a view needs no scale of its own.
"""

from collections import deque
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tag_core.rank.roles import Known
from tag_core.rank.surprise import surprise

# Everyone starts with some votes from each side, so that a single distant guide decides nothing.
START_FOR, START_AGAINST = 8, 40
MOST_VOTERS, FEWEST_VOTERS, VOTER_BUDGET = 500, 32, 2**24  # the budget is of voters times people
REMEMBERED = 4  # sums
CLEARED_PULL = 0.25  # in `Amounts`, all the cleared guides count for at most this share of the subjects


class Votes:
    """It remembers its last sums, so that one more decision costs one more ranking by nearness."""

    unit = 2**18  # votes are whole numbers of this fraction, so that their sums do not depend on the order

    def __init__(self, nearness: Callable[[int], np.ndarray], people: int) -> None:
        self._nearness, self._people = nearness, people
        self._limit = int(np.clip(VOTER_BUDGET // people, FEWEST_VOTERS, MOST_VOTERS))
        self._sums: deque[tuple[set[int], np.ndarray]] = deque(maxlen=REMEMBERED)
        self._votes = lru_cache(min(VOTER_BUDGET // people, MOST_VOTERS))(self._cast)

    def scores(self, guides: Known) -> np.ndarray:
        subjects, cleared = self._total(guides.subjects), self._total(guides.cleared)
        if len(guides.subjects) == 1:  # nobody else could vote for a lone guide
            subjects[guides.subjects] = subjects.max()
        return self._balance(subjects, cleared, guides)

    def _worth(self, nearness: np.ndarray) -> np.ndarray:
        return np.exp((surprise(nearness) + 1) / 2)

    def _balance(self, subjects: np.ndarray, cleared: np.ndarray, guides: Known) -> np.ndarray:
        """For each person, the share of their votes that come from subjects and not from cleared people."""
        return (subjects + START_FOR) / (subjects + cleared + START_FOR + START_AGAINST)

    def _total(self, guides: np.ndarray) -> np.ndarray:
        """Nobody votes for themselves. So where the guides rank shows how well the view finds their like."""
        if not len(guides):
            return np.zeros(self._people)
        lots = guides.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        voters = set(guides[np.argsort(lots)[: self._limit]].tolist())
        nobody: tuple[set[int], np.ndarray] = (set(), np.zeros(self._people, np.int64))
        counted, total = min([nobody, *self._sums], key=lambda known: len(known[0] ^ voters))
        for voter in counted ^ voters:
            total = total + (1 if voter in voters else -1) * self._votes(voter)
        self._sums.append((voters, total))
        votes = total / self.unit
        votes[list(voters)] *= len(voters) / max(len(voters) - 1, 1)
        return votes

    def _cast(self, voter: int) -> np.ndarray:
        votes = (self.unit * self._worth(self._nearness(voter))).astype(np.int32)
        votes[voter] = 0
        return votes


class Amounts(Votes):
    """For a nearness of which every guide has as much to give, such as the visits of a walk.

    The votes are the nearness itself, which must be below 4. So those whom a guide barely reaches get next
    to nothing, and no number of cleared people outvotes a strong tie to the subjects.
    """

    unit = 2**29

    def _worth(self, nearness: np.ndarray) -> np.ndarray:
        return nearness

    def _balance(self, subjects: np.ndarray, cleared: np.ndarray, guides: Known) -> np.ndarray:
        voters = np.clip([len(guides.subjects), len(guides.cleared)], 1, self._limit)
        return subjects / voters[0] - CLEARED_PULL * cleared / voters.max()
