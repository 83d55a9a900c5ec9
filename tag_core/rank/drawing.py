"""The people drawn at random, whose clearing puts a bound on the false alarms.

Everyone has a fixed place in a random order, and the draw is the start of that order, as far as it takes to
reach `size` people who are not subjects. So it grows by one for each subject that it turns up, and people
who arrive with new mail have the same chance to be in it as everyone else.
"""

from dataclasses import dataclass

from tag_core.rank.casebook import Standings
from tag_core.rank.role_log import CALIBRATION, DRAWN, GUIDE

SPARES = 10  # so many of those next in the order are kept from guiding, since the draw may yet need them


@dataclass(frozen=True)
class Draw:
    cleared: list[int]
    undecided: list[int]
    reserved: set[int]  # these never guide: the drawn, whatever is decided about them, and the spares

    @property
    def size(self) -> int:
        return len(self.cleared) + len(self.undecided)


def drawn(standings: Standings, size: int) -> Draw:
    """The draw of this size. It passes over those who had another role before it reached them."""
    recorded = standings.recorded
    taken = recorded[GUIDE].keys() | recorded[CALIBRATION].keys() | standings.unaccounted().keys()
    draw = Draw([], [], {key for key in recorded[DRAWN] if isinstance(key, int)})
    spares = SPARES
    for person in standings.roll.drawing_order if size else ():
        if person in taken:
            continue
        draw.reserved.add(person)
        if draw.size < size:
            if not (status := standings.status.get(person)):
                (draw.undecided if status is None else draw.cleared).append(person)
        elif not (spares := spares - 1):
            break
    return draw
