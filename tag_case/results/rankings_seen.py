"""This machine's memory of its rankings: who guided one, who was a lead in one, and who was drawn.

No ranking depends on it. The first decision consults it, since a decision may come from any earlier ranking.
"""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_case.runtime.workspace import LOCAL, Dataset
from tag_core.base.errors import TagError
from tag_core.base.logs import append_rows
from tag_core.base.sheets import read_sheet
from tag_core.base.store import read_table
from tag_core.rank.casebook import Casebook
from tag_core.rank.role_log import GUIDE
from tag_core.rank.roll import Key, Roll
from tag_core.rank.scoring import Scored, first_leads

MEMORY = LOCAL / "rankings.csv"
LEAD = "lead"
_COLUMNS = ("dataset", "person", "seen_as")


def remember_ranking(dataset: Dataset, casebook: Casebook, scored: Scored, people: pa.Table) -> None:
    """Leads matter only until the roles are fixed, since whoever is labelled after that only guides."""
    seen = {GUIDE: _addresses(people, scored.roles.guides.everyone)}
    if not scored.roles.fixed:
        seen[LEAD] = _addresses(people, first_leads(scored.ranking.scores, scored.roles))
    remember(dataset, casebook, seen)


def remember_stored_ranking(dataset: Dataset, casebook: Casebook) -> None:
    """Start the memory, if there is none, while the ranking of an earlier version of TAG is still stored."""
    remember(dataset, casebook, {})


def seen_as(dataset: Dataset, roll: Roll, *kinds: str) -> set[Key]:
    return {key for person, kind in _rows(dataset) if kind in kinds for key in roll.named(person)}


def remember(dataset: Dataset, casebook: Casebook, seen: dict[str, list[str]]) -> None:
    earlier = _rows(dataset)
    new = {(person, kind) for kind, people in seen.items() for person in people} - earlier
    if not earlier:
        new |= {(person, GUIDE) for person in _stored_guides(dataset)}
        if casebook.decisions and not casebook.roles:  # they came from rankings that are unknown here
            new |= {(label.person, GUIDE) for label in casebook.labels}
    if new:
        with suppress(TagError):  # a case that cannot be written to can still be read, and takes no decision
            rows = [dict(zip(_COLUMNS, (dataset.name, *row), strict=True)) for row in sorted(new)]
            append_rows(MEMORY, rows, _COLUMNS)


def _stored_guides(dataset: Dataset) -> list[str]:
    try:
        roles = read_table(dataset.data("scores.parquet"), ["role"])["role"].to_numpy()
        people = read_table(dataset.data("graph/people.parquet"), ["addresses"])
    except TagError:  # no ranking is stored
        return []
    return _addresses(people, np.flatnonzero(roles == GUIDE)) if len(people) == len(roles) else []


def _rows(dataset: Dataset) -> set[tuple[str, str]]:
    rows = read_sheet(MEMORY, _COLUMNS) if MEMORY.exists() else []
    return {(row["person"], row["seen_as"]) for row in rows if row["dataset"] == dataset.name}


def _addresses(people: pa.Table, numbers: np.ndarray) -> list[str]:
    return pc.list_flatten(people["addresses"].take(numbers)).to_pylist()
