"""Who is known to be a subject and who is cleared, and which people of the graph they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.addresses import parse_addresses
from tag_core.base.errors import TagError
from tag_core.base.sheets import Row, read_sheet
from tag_core.base.spelling import plain_id, tidy

_WORDS = dict.fromkeys(["yes", "y", "true", "subject"], True)
_WORDS |= dict.fromkeys(["no", "n", "false", "cleared"], False)


@dataclass(frozen=True)
class Label:
    person: str  # as the file spells them
    subject: bool  # otherwise cleared
    line: int
    file: str
    turn: int | None = None  # a decision's place in time: a later one replaces it

    def __str__(self) -> str:
        return f"{self.person} is {'a subject' if self.subject else 'cleared'} ({self.file} line {self.line})"


@dataclass(frozen=True)
class ResolvedLabels:
    subjects: np.ndarray  # sorted person numbers
    cleared: np.ndarray
    absent: list[Label]  # of people who are not in the graph


def read_labels(path: Path) -> list[Label]:
    labels = [label for label, _ in labelled_rows(path)]
    for group in by_address(labels).values():
        _standing(group)
    return labels


def labelled_rows(path: Path) -> list[tuple[Label, Row]]:
    """Each row of a table with the columns `person` and `label`, beside the label that it gives."""
    rows = read_sheet(path, ["person", "label"], is_data=lambda row: meaning(row["label"]) is not None)
    found = []
    for row in rows:
        person, subject = row["person"], meaning(row["label"])
        if not person:
            raise TagError(f"{path} line {row.line} names no person")
        if subject is None:
            has = f"the label {row['label'][:40]!r}" if row["label"] else "no label"
            raise TagError(
                f"{path} line {row.line}: {person[:80]} has {has}: "
                "write 1 for a subject or 0 for cleared, or delete the row"
            )
        found.append((Label(person, subject, row.line, str(path)), row))
    return found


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
        for address in _addresses(label.person):
            groups[address].append(label)
    return groups


def _addresses(person: str) -> list[str]:
    plain = plain_id(tidy(person))
    return [address for address in parse_addresses(plain) if "@" in address] or [plain]


def resolve_labels(labels: Sequence[Label], people: pa.Table) -> ResolvedLabels:
    """Find each label's person by any of their addresses. Labels that disagree on a person are an error."""
    numbers = _numbers(people)
    groups: dict[int | str, list[Label]] = defaultdict(list)
    present = set()
    for address, group in by_address(labels).items():
        for label in group:
            number = numbers.get(label.person.lower(), numbers.get(address))
            groups[address if number is None else number].append(label)
            if number is not None:
                present.add(label)
    standing = {key: _standing(group) for key, group in groups.items()}

    def those(subject: bool) -> np.ndarray:
        found = [key for key, stands in standing.items() if isinstance(key, int) and stands == subject]
        return np.array(sorted(found), np.int64)

    return ResolvedLabels(those(True), those(False), [label for label in labels if label not in present])


def _numbers(people: pa.Table) -> dict[str, int]:
    lists = people["addresses"].combine_chunks()
    addresses = [*pc.list_flatten(lists).to_pylist(), *people["person"].to_pylist()]
    owners = [*pc.list_parent_indices(lists).to_pylist(), *range(people.num_rows)]
    pairs = zip(addresses, owners, strict=True)
    exact = dict(pairs)
    return {tidy(address).lower(): owner for address, owner in exact.items()} | exact


def _standing(group: list[Label]) -> bool:
    """What one person's labels say, where of their decisions only the latest counts."""
    decisions = sorted((label for label in group if label.turn is not None), key=lambda d: d.turn or 0)
    first, *others = [label for label in group if label.turn is None] + decisions[-1:]
    for other in others:
        if other.subject != first.subject:
            raise TagError(f"conflicting labels for one person: {first}, but {other}: correct one of them")
    return first.subject
