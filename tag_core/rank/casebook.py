"""All that the investigator has put on record about people, and what it says of each person."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tag_core.rank.labels import Label, by_person, standing
from tag_core.rank.role_log import CALIBRATION, DRAWN, GUIDE, Entry
from tag_core.rank.roles import Known
from tag_core.rank.roll import Key, Roll


@dataclass(frozen=True)
class Casebook:
    labels: Sequence[Label] = ()  # known from outside TAG
    decisions: Sequence[Label] = ()  # made while following the ranking
    roles: Sequence[Entry] = ()


class Standings:
    """A casebook read person by person, whichever of their addresses each row names."""

    def __init__(self, casebook: Casebook, roll: Roll) -> None:
        self.casebook, self.roll = casebook, roll
        self.listed, self.decided = by_person(casebook.labels, roll), by_person(casebook.decisions, roll)
        self.status = {
            key: standing([*self.listed.get(key, ()), *self.decided.get(key, ())])
            for key in self.listed | self.decided
        }
        self.recorded: dict[str, dict[Key, list[Entry]]] = {
            role: defaultdict(list) for role in (GUIDE, CALIBRATION, DRAWN)
        }
        for entry in casebook.roles:
            for key in roll.named(entry.person):
                self.recorded[entry.role][key].append(entry)

    def known(self, keys: set[Key] | None = None) -> Known:
        """The subjects and the cleared people of the graph, or those among `keys`."""
        status = {key: self.status.get(key) for key in (self.status if keys is None else keys)}
        subjects, cleared = ([key for key in status if status[key] is label] for label in (True, False))
        return Known(self.roll.numbers(subjects), self.roll.numbers(cleared))

    def address(self, key: Key) -> str:
        """The address that the labels or decisions give for a person. Unlike the main one, mail leaves it."""
        rows = self.listed.get(key) or self.decided.get(key) or ()
        return min((self.roll.named(row.person)[key] for row in rows), default=None) or self.roll.address(key)

    def on_record(self, key: Key) -> bool:
        return any(key in entries for entries in self.recorded.values())

    @property
    def draw_size(self) -> int:
        """If two colleagues each made a draw, the first one counts."""
        draws = [(entry.date, entry.draw_size) for entry in self.casebook.roles if entry.role == DRAWN]
        return min(draws)[1] if draws else 0

    def unaccounted(self) -> dict[Key, Label]:
        """The decisions made before any roles were recorded. Anyone may have guided the way to them."""
        if not self.casebook.roles:
            return {key: decisions[0] for key, decisions in self.decided.items()}
        began = min(entry.date for entry in self.casebook.roles).date()
        return {
            key: decision
            for key, decisions in self.decided.items()
            for decision in decisions
            if not self.on_record(key)
            and all(when.dated and when.moment.date() < began for when in decision.when)
        }

    def absent(self) -> list[str]:
        """Those who are labelled but not in the graph, as the files spell them."""
        rows = [*self.casebook.labels, *self.casebook.decisions]
        labelled = [
            row.person for row in rows if any(self.status[k] is not None for k in self.roll.named(row.person))
        ]
        return [person for person in dict.fromkeys(labelled) if not self.roll.has(person)]
