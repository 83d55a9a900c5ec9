"""Who is known to be a subject and who is cleared, and which people of the graph they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.base.sheets import Row, read_sheet
from tag_core.base.spelling import tidy
from tag_core.rank.roll import Key, Roll, addresses_in
from tag_core.rank.timing import When

_WORDS = dict.fromkeys(["yes", "y", "true", "subject"], True)
_WORDS |= dict.fromkeys(["no", "n", "false", "cleared"], False)


@dataclass(frozen=True)
class Label:
    person: str  # as the file spells them
    subject: bool | None  # False is cleared, and None withdraws the earlier decisions
    line: int
    file: str
    # Only a decision has these. Its date, such as 01/02/2024, may have two readings.
    when: tuple[When, ...] = ()
    date: str = ""
    by: str = ""
    reason: str = ""

    def __str__(self) -> str:
        status = {True: "a subject", False: "cleared", None: "unlabelled"}[self.subject]
        return f"{self.person} is {status} ({self.place})"

    @property
    def place(self) -> str:
        return f"{self.file} line {self.line}" if self.line else self.file


@dataclass(frozen=True)
class ResolvedLabels:
    subjects: np.ndarray  # sorted person numbers
    cleared: np.ndarray
    absent: list[Label]  # of people who are not in the graph


def read_labels(path: Path) -> list[Label]:
    labels = [Label(row["person"], label_in(path, row), row.line, str(path)) for row in label_rows(path)]
    for group in by_address(labels).values():
        standing(group)
    return labels


def label_rows(path: Path) -> list[Row]:
    """The rows of a table with the columns `person` and `label`."""
    rows = read_sheet(path, ["person", "label"], is_data=lambda row: meaning(row["label"]) is not None)
    for row in rows:
        if not row["person"]:
            raise TagError(f"{path} line {row.line} names no person")
    return rows


def label_in(path: Path, row: Row) -> bool:
    if (subject := meaning(row["label"])) is None:
        has = f"the label {row['label'][:40]!r}" if row["label"] else "no label"
        raise TagError(
            f"{path} line {row.line}: {row['person'][:80]} has {has}: "
            "write 1 for a subject or 0 for cleared, or delete the row"
        )
    return subject


def meaning(cell: str) -> bool | None:
    """True if the cell says subject, False if it says cleared, and None for anything else."""
    word = tidy(cell).casefold()
    try:
        return {1.0: True, 0.0: False}.get(float(word.replace(",", ".")))
    except ValueError:
        return _WORDS.get(word)


def by_address(labels: Iterable[Label]) -> dict[str, list[Label]]:
    """Labels under each address that they name, in the spelling of the graph."""
    groups = defaultdict(list)
    for label in labels:
        for address in addresses_in(label.person):
            groups[address].append(label)
    return groups


def by_person(labels: Iterable[Label], roll: Roll) -> dict[Key, list[Label]]:
    groups = defaultdict(list)
    for label in labels:
        for key in roll.named(label.person):
            groups[key].append(label)
    return groups


def resolve_labels(labels: Sequence[Label], people: pa.Table) -> ResolvedLabels:
    """Find each label's person by any of their addresses. Labels that disagree on a person are an error."""
    roll = Roll(people)
    status = {key: standing(group) for key, group in by_person(labels, roll).items()}
    subjects, cleared = (
        roll.numbers(key for key in status if status[key] is subject) for subject in (True, False)
    )
    return ResolvedLabels(subjects, cleared, [label for label in labels if not roll.has(label.person)])


def standing(group: Sequence[Label]) -> bool | None:
    """What one person's labels say, where of their decisions only the latest counts."""
    stated = [label for label in group if not label.when]
    if decisions := [label for label in group if label.when]:
        stated += [latest] if (latest := _latest(decisions)).subject is not None else []
    for other in stated[1:]:
        if other.subject != stated[0].subject:
            raise TagError(
                f"conflicting labels for one person: {stated[0]}, but {other}: correct one of them"
            )
    return stated[0].subject if stated else None


def _latest(decisions: list[Label]) -> Label:
    """The decision that stands, of one person's decisions in the order of the file."""
    readings = []
    for reading in (0, -1):
        latest = decisions[0]
        for lower in decisions[1:]:
            if not latest.when[reading].stands_against(lower.when[reading]):
                latest = lower
        readings.append(latest)
    if readings[0].subject != readings[1].subject:
        vague = next(decision for decision in decisions if len(set(decision.when)) > 1)
        raise TagError(
            f"{vague.place}: the date {vague.date!r} can be read in more than one order: "
            "write it as 31 Jan 2024"
        )
    return readings[0]
