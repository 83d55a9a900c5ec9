"""The data sets, the groups to find in each, and the fixed draws of known members."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_core.rank.labels import Label, resolve_labels

NETWORKS = ("montagna", "caviar", "pira", "hijackers_911", "oversize", "tolokers", "reddit_bans")
# Each data set's source under the data folder, and further options of `tag init`.
SOURCES = {
    "enron": ("enron/maildir.tar.xz", "--domain", "enron.com", "--two-way"),
    "spamassassin": ("spamassassin/mail.tar.xz",),
    "email_eu_core": ("email_eu_core/email-Eu-core.txt",),
    **{name: (f"networks/{name}/edges.csv.gz",) for name in NETWORKS},
}
DRAWS = 60  # for each task, shared between its groups
DEPARTMENT_SIZES = range(15, 61)
TRADING = "ENA "  # the units of Enron North America are its trading desks


@dataclass(frozen=True)
class Task:
    name: str
    groups: list[np.ndarray]  # each is to be found from a few of its members
    judged: np.ndarray  # the people of whom it is known whether they are members

    def draws(self, known: int, count: int = DRAWS) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The known members and the hidden ones. Every group is drawn from equally often."""
        for number, group in enumerate(self.groups):
            for draw in range(-(-count // len(self.groups))):
                order = np.random.default_rng([known, number, draw]).permutation(group)
                yield np.sort(order[:known]), np.sort(order[known:])


def tasks_of(name: str, data: Path, people: pa.Table) -> list[Task]:
    def numbers(names: Iterable[str]) -> np.ndarray:
        return resolve_labels([Label(person, True, 0, name) for person in names], people).subjects

    def groups(file: Path, column: str) -> dict[str, np.ndarray]:
        with file.open(newline="", encoding="utf-8") as lines:
            spaced = {"fieldnames": ["person", column], "delimiter": " "} if file.suffix == ".txt" else {}
            members = defaultdict(list)
            for row in csv.DictReader(lines, **spaced):  # type: ignore[call-overload]
                members[row[column]].append(row["person"])
        return {value: numbers(names) for value, names in sorted(members.items())}

    everyone = np.arange(len(people))
    if name == "enron":
        units = groups(data / "enron/units.csv", "unit")
        owners = np.unique(np.concatenate(list(units.values())))
        traders = np.unique(np.concatenate([units[unit] for unit in units if unit.startswith(TRADING)]))
        return [
            Task("enron subjects", [groups(data / "enron/implicated.csv", "label")["1"]], everyone),
            Task("enron units", [own for unit, own in units.items() if unit and len(own) >= 8], owners),
            Task("enron traders", [traders], everyone),
        ]
    if name == "email_eu_core":
        departments = groups(data / name / "email-Eu-core-department-labels.txt", "unit").values()
        return [Task(name, [own for own in departments if len(own) in DEPARTMENT_SIZES], everyone)]
    labelled = groups(data / ("networks" if name in NETWORKS else "") / name / "labels.csv", "label")
    return [Task(name, [labelled["1"]], np.union1d(labelled["0"], labelled["1"]))]
