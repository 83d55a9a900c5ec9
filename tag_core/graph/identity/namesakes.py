"""Addresses under one name in one organisation: one person, unless anything shows that there are two."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import TypeVar

import numpy as np
from scipy import sparse

from tag_core.graph.identity.merging import Merge
from tag_core.graph.identity.names import Name, in_full, organisation, spells
from tag_core.graph.identity.profiles import Profile
from tag_core.graph.network import tally
from tag_core.graph.traffic import Traffic

Key = TypeVar("Key", bound=Hashable)

_RARE_SURNAME = 3  # first names that it goes with, at most
_MOST_ALIASES = 30  # more addresses than this under one name are a mailing's, not a person's


class Contacts:
    """Signs in the traffic that two addresses are two people."""

    def __init__(self, traffic: Traffic, number: Mapping[str, int]) -> None:
        self._traffic, self._number = traffic, number
        self._sends = traffic.among(traffic.sender)

    @cached_property
    def _inboxes(self) -> sparse.csr_array:
        shape = (self._traffic.parties, len(self._traffic.sender))
        return tally(self._traffic.target, self._traffic.message, shape)

    def _inbox(self, address: str) -> np.ndarray:
        start, end = self._inboxes.indptr[self._number[address] :][:2]
        return self._inboxes.indices[start:end]

    def both_send(self, one: str, other: str) -> bool:
        return bool(self._sends[self._number[one]] and self._sends[self._number[other]])

    def wrote_to(self, one: str, other: str) -> bool:
        return self._number[one] in self._traffic.sender[self._inbox(other)]

    def correspondents(self, addresses: list[str]) -> list[str]:
        """Everyone who wrote to one of them or heard from one."""
        traffic = self._traffic
        theirs = traffic.among(np.array([self._number[address] for address in addresses]))
        others = np.r_[traffic.target[theirs[traffic.source]], traffic.source[theirs[traffic.target]]]
        return [self._address[number] for number in np.unique(others).tolist() if number in self._address]

    @cached_property
    def _address(self) -> dict[int, str]:
        return {number: address for address, number in self._number.items()}

    def addressed_together(self, one: str, other: str) -> bool:
        return np.intersect1d(self._inbox(one), self._inbox(other), assume_unique=True).size > 0


def grouped(addresses: Iterable[str], key: Callable[[str], Key]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for address in addresses:
        groups[key(address)].append(address)
    return groups


def name_merges(profiles: Mapping[str, Profile], contacts: Contacts) -> Iterator[Merge]:
    names = {a: p.name for a, p in profiles.items() if p.name and len(p.name.first) > 1 and organisation(a)}
    for group in _candidates(names):
        if _one_person(group, names, profiles, contacts):
            parts = [group]
        else:  # those with no middle initial could be either person
            by_initial = grouped((a for a in group if names[a].middle), lambda a: names[a].middle)
            parts = [part for part in by_initial.values() if _one_person(part, names, profiles, contacts)]
        for part in parts:
            clear = [
                a for a in part if not profiles[a].disputed and (profiles[a].entry or spells(a, names[a]))
            ]
            witness = next((address for address in clear if profiles[address].display), None)
            for other in clear:
                if witness and other != witness:
                    called = dict.fromkeys(
                        f"{names[a].first} {names[a].last}".title() for a in (witness, other)
                    )
                    yield Merge(witness, other, f"same name ({', '.join(called)}) at {organisation(other)}")


def _candidates(names: Mapping[str, Name]) -> Iterator[list[str]]:
    """Addresses of one name. Ben is also tried with Benjamin, where their surname is rare."""
    for family in grouped(names, lambda a: (names[a].last, organisation(a))).values():
        if len(family) < 2:
            continue
        groups = list(grouped(family, lambda a: names[a].first).values())
        by_full_name = grouped(family, lambda a: in_full(names[a].first))
        if len(by_full_name) < len(groups) and len(by_full_name) <= _RARE_SURNAME:
            groups.extend(by_full_name.values())
        yield from (group for group in groups if 2 <= len(group) <= _MOST_ALIASES)


def _one_person(
    group: list[str], names: Mapping[str, Name], profiles: Mapping[str, Profile], contacts: Contacts
) -> bool:
    """A directory that holds one person of the name outweighs the weaker signs of two."""
    marks = [(names[a].middle, names[a].generation, profiles[a].entry) for a in group]
    if any(len(set(values) - {""}) > 1 for values in zip(*marks, strict=True)):
        return False
    in_directory = any(profiles[address].entry for address in group)
    for one, other in combinations(group, 2):
        if _numbered_apart(one, other):
            return False
        if not contacts.both_send(one, other):
            continue
        wrote = contacts.wrote_to(one, other), contacts.wrote_to(other, one)
        weaker_sign = (
            any(wrote)
            or contacts.addressed_together(one, other)
            or names[one].generation != names[other].generation
            or _in_other_branches(one, other)
        )
        if all(wrote) or (weaker_sign and not in_directory):
            return False
    return True


def _numbered_apart(one: str, other: str) -> bool:
    """Whether two addresses differ in a number alone, which is how namesakes are told apart."""
    locals_ = [address.rpartition("@")[0] for address in (one, other)]
    letters, numbers = ({re.sub(rest, "", local) for local in locals_} for rest in (r"[\d._-]", r"\D"))
    return len(letters) == 1 and len(numbers) == 2


def _in_other_branches(one: str, other: str) -> bool:
    """Whether neither domain lies within the other, as with uk.example.com and us.example.com."""
    short, long = sorted((f".{address.rpartition('@')[2]}" for address in (one, other)), key=len)
    return not long.endswith(short)
