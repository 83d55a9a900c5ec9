"""One ranking of a dataset's people, in the shape that lists, dossiers and pictures need."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.calibrate.wording import VERDICT_NAMES
from tag_core.rank.people_table import best_first
from tag_core.report.background import Basis
from tag_core.report.correspondence import Correspondence
from tag_core.report.counts import Count
from tag_core.report.person import NOTES, Person
from tag_core.report.reasons import Reasons
from tag_core.report.settings import ReportSettings


@dataclass(frozen=True)
class Findings:
    mail: Correspondence
    ranked: pa.Table  # the people in scope, beside their centralities, broker scores, scores and verdicts
    basis: Basis
    mail_scores: pa.Table  # for each view that can tell, how much each mail in scope drove it
    settings: ReportSettings
    labels_outside: Mapping[str, str] = field(default_factory=dict)  # of people out of scope, by address

    @cached_property
    def people(self) -> pa.Table:
        """A row for everyone. What only the ranking tells is null for those out of scope."""
        everyone, places = self.mail.everyone, np.full(len(self.mail.everyone), -1)
        places[self.mail.in_scope] = np.arange(len(self.ranked))
        own = self.ranked.select([c for c in self.ranked.column_names if c not in everyone.column_names])
        own = own.take(pa.array(places, mask=places < 0))
        columns = {name: table[name] for table in (everyone, own) for name in table.column_names}
        labelled = pc.index_in(everyone["person"], pa.array(list(self.labels_outside), pa.string()))
        outside = pa.array(list(self.labels_outside.values()), pa.string()).take(labelled)
        for name in ("label", "verdict"):
            columns[name] = pc.coalesce(outside, columns[name].cast(pa.string()))
        return pa.table(columns)

    @cached_property
    def order(self) -> np.ndarray:
        """Everyone: the ranked, best first, and then those out of scope, the busiest first."""
        outside = np.setdiff1d(np.arange(len(self.mail.everyone)), self.mail.in_scope, assume_unique=True)
        busiest = outside[np.argsort(-self.mail.volume[outside], kind="stable")]
        return np.concatenate([self.mail.in_scope[best_first(self.ranked)], busiest])

    @cached_property
    def groups(self) -> dict[str, np.ndarray]:
        """The people whom a list can be narrowed to, each group in `order`."""
        verdicts, in_scope = self.people["verdict"], self.people["in_scope"].to_numpy()
        masks = {"leads": in_scope & self.people["label"].is_null().to_numpy()}
        masks |= {name: pc.equal(verdicts, name).fill_null(False).to_numpy() for name in VERDICT_NAMES}
        masks |= {"outside": ~in_scope, "all": np.ones_like(in_scope)}
        masks["drawn"] = np.isin(np.arange(len(in_scope)), self.mail.in_scope[self.basis.roles.undecided])
        return {name: self.order[mask[self.order]] for name, mask in masks.items()}

    @property
    def groups_shown(self) -> list[str]:
        """The leads, and each verdict or label that someone has."""
        return ["leads", *(name for name in VERDICT_NAMES if len(self.groups[name]))]

    @property
    def leads(self) -> np.ndarray:
        return self.groups["leads"]

    @property
    def subjects(self) -> np.ndarray:
        return self.groups["subject"]

    @cached_property
    def guides(self) -> np.ndarray:
        """The known subjects whom the ranking follows. The others test it, so nothing may start from them."""
        return self.mail.in_scope[self.basis.roles.guides.subjects]

    @property
    def guide_addresses(self) -> list[str]:
        return self.people["person"].take(self.guides).to_pylist()

    @cached_property
    def reasons(self) -> Reasons:
        return Reasons(self.ranked, self.basis.weights)

    @cached_property
    def _places(self) -> np.ndarray:
        """Each person's rank and lead number, or 0."""
        places = np.zeros((len(self.order), 2), np.int64)
        for column, people in enumerate((self.order[: len(self.ranked)], self.leads)):
            places[people, column] = np.arange(1, len(people) + 1)
        return places

    def value(self, column: str, number: int) -> Any:
        """None where the ranking has no such column, as a provisional one has no brokers."""
        found = self.people.schema.get_field_index(column)
        return self.people.column(found)[int(number)].as_py() if found >= 0 else None

    def person(self, number: int) -> Person:
        if number not in self._persons:
            self._persons[number] = self._person(number)
        return self._persons[number]

    @cached_property
    def _persons(self) -> dict[int, Person]:
        return {}

    def _person(self, number: int) -> Person:
        told = ("person", "addresses", "label", "role", "score", "verdict")
        values = {column: self.value(column, number) for column in told}
        rank, lead = self._places[number].tolist()
        return Person(
            number=int(number),
            name=self.mail.name_of(number),
            rank=rank or None,
            lead=lead or None,
            notes=[note for note in NOTES if self.value(note, number)],
            messages=Count(self.mail.term("person", number), int(self.mail.volume[number])),
            **values,
        )

    def known_as(self, person: str) -> Person:
        """By their main address."""
        return self.person(self.mail.numbers_of([person])[0])

    def place(self, who: Person) -> int:
        """Their row in `ranked`. They must be in scope."""
        return int(np.searchsorted(self.mail.in_scope, who.number))

    def main_reason(self, who: Person) -> str:
        reasons = self.reasons.of(self.place(who)) if who.rank else []
        return next((reason.words for reason in reasons if reason.lift), "")
