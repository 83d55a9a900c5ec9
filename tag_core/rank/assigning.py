"""The rule for roles: drawn by lot until the first decision, and from then on as roles.csv records them.

The people found by following a ranking resemble its guides. Once they guide too, an earlier guide scores
higher than an unknown subject would, and so can never again stand for one.
"""

import numpy as np

from tag_core.rank.casebook import Standings
from tag_core.rank.drawing import drawn
from tag_core.rank.role_log import CALIBRATION, GUIDE
from tag_core.rank.roles import Known, Roles, share_out
from tag_core.rank.roll import Key, lot
from tag_core.train.settings import TrainSettings


def assign_roles(standings: Standings, guided: bool, settings: TrainSettings) -> Roles:
    """Everyone's role, without a look at any score. `guided` says whether the detector takes guides."""
    fixed, unaccounted = bool(standings.casebook.roles), standings.unaccounted()
    aside = aside_on_record(standings) if fixed else aside_by_lot(standings, guided, settings)
    draw = drawn(standings, standings.draw_size)
    guides = standings.known(standings.status.keys() - aside - draw.reserved)

    calibrators = Known() if unaccounted else standings.known(aside)
    if standings.draw_size:
        calibrators = Known(
            calibrators.subjects, standings.roll.numbers(() if draw.undecided else draw.cleared)
        )
    elif not settings.cleared_at_random:
        calibrators = Known(calibrators.subjects)
    first = standings.known(_first_guides(standings))
    steered = guided and fixed and not np.array_equal(first.everyone, guides.everyone)
    return Roles(
        known=standings.known(),
        guides=guides if guided else Known(),
        calibrators=calibrators,
        first_guides=first if steered and len(calibrators.subjects) else None,
        draw_size=draw.size,
        undecided=np.array(draw.undecided, np.int64),
        fixed=fixed,
        unaccounted=next((decision.place for decision in unaccounted.values()), ""),
    )


def _first_guides(standings: Standings) -> set[Key]:
    """The guides that labels.csv gave before any decision. Only their rows in the record carry a label."""
    return {
        key
        for key, entries in standings.recorded[GUIDE].items()
        if any(entry.subject is not None and entry.subject is standings.status.get(key) for entry in entries)
    }


def aside_by_lot(standings: Standings, guided: bool, settings: TrainSettings) -> set[Key]:
    """Those of labels.csv who are kept from guiding, so that they can calibrate.

    A subject who is not in the graph gets a role too, for the time when new mail brings them in.
    """
    listed = [key for key in standings.listed if key not in standings.decided]
    order = [key for key in listed if standings.status[key]]
    order.sort(key=lambda key: lot(standings.address(key), f"role {settings.seed}"))
    present = [place for place, key in enumerate(order) if isinstance(key, int)]
    shared = share_out(np.array(present, np.int64), guided, settings)
    if guided and settings.guides:
        order = order[shared.guides.subjects[-1] + 1 :] if len(shared.calibrators.subjects) else []
    return {*order, *(key for key in listed if settings.cleared_at_random and not standings.status[key])}


def aside_on_record(standings: Standings) -> set[Key]:
    """Those who were set aside, and of whom nothing since suggests that they may have guided.

    New mail may show that one of them and a confirmed lead are the same person. That person has guided.
    """
    aside = set()
    for key, entries in standings.recorded[CALIBRATION].items():
        addresses = {standings.roll.named(entry.person)[key] for entry in entries}
        decided_as = {standings.roll.named(row.person)[key] for row in standings.decided.get(key, ())}
        same_label = all(entry.subject is standings.status.get(key) for entry in entries)
        if same_label and decided_as <= addresses and key not in standings.recorded[GUIDE]:
            aside.add(key)
    return aside
