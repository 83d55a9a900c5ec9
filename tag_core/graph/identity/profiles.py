"""What the headers, taken together, say about who uses an address."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from tag_core.graph.identity.names import Name, in_full, name_in, personal_name, spells
from tag_core.graph.identity.sightings import Sighting

DOMINANT = 0.75  # the share of the evidence that a surname, middle initial or directory entry needs
_NAMES_OF_A_SHARED_ADDRESS = 5

T = TypeVar("T", str, Name)


@dataclass(frozen=True, slots=True)
class Profile:
    display: str = ""  # the usual display name
    name: Name | None = None  # the one person who uses it, where that is clear
    entry: str = ""  # their directory entry
    shared: bool = False  # mail leaves it under many people's names
    disputed: bool = False  # the headers give it to several people
    self_named: bool = False  # the name comes from its own From headers


def _commonest(votes: Iterable[tuple[T | None, int]]) -> tuple[T | None, float]:
    """The value with the most votes, and its share of the votes that were cast."""
    counts: dict[T, int] = {}
    for value, count in votes:
        if value:
            counts[value] = counts.get(value, 0) + count
    if len(counts) < 2:
        return next(iter(counts), None), 1.0
    best = min(counts, key=lambda value: (-counts[value], value))
    return best, counts[best] / sum(counts.values())


def profile(address: str, seen: Mapping[Sighting, int]) -> Profile:
    """A sender's own name for themselves outranks what others call them."""
    if not seen:
        return Profile(name=name_in(address))
    named = [(personal_name(sighting.display), sighting, count) for sighting, count in seen.items()]
    own = [row for row in named if row[1].as_sender]
    callers = [(name.last if name else sighting.display.lower(), count) for name, sighting, count in own]
    if len({caller for caller, _ in callers}) >= _NAMES_OF_A_SHARED_ADDRESS and _commonest(callers)[1] < 0.5:
        return Profile(shared=True, disputed=True)
    self_named = any(name for name, _, _ in own)
    voters = own if self_named else named
    last, agreed = _commonest((name and name.last, count) for name, _, count in voters)
    voters = [row for row in voters if not last or (row[0] and row[0].last == last)]
    display = _commonest((sighting.display, count) for _, sighting, count in voters)[0] or ""
    if not last:
        return Profile(display, name_in(address))
    first, _ = _commonest((name and name.first, count) for name, _, count in voters)
    _, one_first = _commonest((name and in_full(name.first)[0], count) for name, _, count in voters)
    family = [(name, sighting, count) for name, sighting, count in named if name and name.last == last]
    called_so = [(name, count) for name, _, count in family if in_full(name.first) == in_full(first or "")]
    middle, one_middle = _commonest((name.middle, count) for name, count in called_so)
    generation, _ = _commonest((name.generation, count) for name, _, count in family)
    entry, one_entry = _commonest((sighting.entry, count) for _, sighting, count in family)
    name = Name(first or "", last, middle or "", generation or "")
    disputed = min(agreed, one_first, one_entry, 1 if entry else one_middle) < DOMINANT
    if disputed or _is_someone_elses(address, name):
        return Profile(display, name, disputed=True, self_named=self_named)
    return Profile(display, name, entry or "", self_named=self_named)


def _is_someone_elses(address: str, name: Name) -> bool:
    """Whether the address spells out another person, as an assistant's does who writes under this name."""
    return name_in(address) is not None and not spells(address, name) and name.first not in address
