"""From what a user types to the person whom they mean."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import TagError
from tag_core.base.wording import some
from tag_core.rank.labels import Label, by_address, resolve_labels


def find_person(people: pa.Table, typed: str) -> int | None:
    """The number of the person with this address or, failing that, the only one who has this name.

    Several people who fit are an error, and so is a near miss, which is offered but never taken.
    """
    found = with_address(people, typed)
    words = re.findall(r"\w+", typed)
    if not len(found) and words and "@" not in typed:
        names = pc.binary_join_element_wise(people["name"].fill_null(""), people["person"], " ")
        found = _with_all(names, [rf"(^|[^\pL\pN]){word}($|[^\pL\pN])" for word in words])
        if not len(found) and len(near := _with_all(names, words)):
            raise TagError(f"nobody is called {typed[:80]!r}: did you mean {_listed(people, near)}?")
    if len(found) > 1:
        raise TagError(f"{typed[:80]!r} fits several people: give one of {_listed(people, found)}")
    return int(found[0]) if len(found) else None


def with_address(people: pa.Table, typed: str) -> np.ndarray:
    return resolve_labels([Label(typed, True, 0, "")], people).subjects


def with_aliases(merges: pa.Table, typed: str) -> list[str]:
    """An address, and the others that were merged with it."""
    address = next(iter(by_address([Label(typed, True, 0, "")])))
    owner = merges.filter(pc.equal(merges["address"], address))["person"].to_pylist()
    person = owner[0] if owner else address
    return [person, *merges.filter(pc.equal(merges["person"], person))["address"].to_pylist()]


def _with_all(names: pa.ChunkedArray, patterns: list[str]) -> np.ndarray:
    masks = [pc.match_substring_regex(names, pattern, ignore_case=True).to_numpy() for pattern in patterns]
    return np.flatnonzero(np.all(masks, axis=0))


def _listed(people: pa.Table, numbers: np.ndarray) -> str:
    return some(people["person"].take(numbers).to_pylist(), 8)
