"""Joining addresses into people, under the user's rulings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tag_core.base.errors import TagError


class Merge(NamedTuple):
    address: str
    other: str
    reason: str


@dataclass(frozen=True)
class Rulings:
    """Pairs of addresses that the user says are one person, or are two."""

    merge: tuple[tuple[str, str], ...] = ()
    apart: tuple[tuple[str, str], ...] = ()


def join(proposed: Iterable[Merge], rulings: Rulings) -> list[list[Merge]]:
    """The merges that make each person of several addresses. They form a tree over those addresses.

    The user's merges come first. No chain of merges ever joins two addresses that were ruled apart.
    """
    groups: dict[str, set[str]] = {}
    rivals = defaultdict(list)
    for address, other in rulings.apart:
        if address == other:
            raise TagError(f"the merges file keeps {address} apart from itself: remove that row")
        rivals[address].append(other)
        rivals[other].append(address)
    made = []

    def attempt(merge: Merge) -> tuple[str, str] | None:
        """Make the merge, or return the pair that forbids it."""
        small, large = sorted((groups.setdefault(address, {address}) for address in merge[:2]), key=len)
        if small is large:
            return None
        clashes = [(address, rival) for address in small for rival in rivals[address] if rival in large]
        if clashes:
            return min(clashes)
        large |= small
        groups.update(dict.fromkeys(small, large))
        made.append(merge)
        return None

    for address, other in sorted(rulings.merge):
        if clash := attempt(Merge(address, other, "listed in the merges file")):
            raise TagError(
                f"the merges file both joins {' and '.join(clash)} and keeps them apart: remove one"
            )
    for merge in proposed:
        attempt(merge)
    trees = defaultdict(list)
    for merge in made:
        trees[id(groups[merge.address])].append(merge)
    return list(trees.values())


def reasons(tree: list[Merge], main: str) -> dict[str, str]:
    """For each address but the main one, the merge that ties it to the rest."""
    ties = defaultdict(list)
    for address, other, reason in tree:
        ties[address].append((other, reason))
        ties[other].append((address, reason))
    found: dict[str, str] = {}
    reached = [main]
    for address in reached:
        for other, reason in ties[address]:
            if other != main and other not in found:
                found[other] = reason if address == main else f"{reason}, through {address}"
                reached.append(other)
    return found
