"""From what a user types to the person whom they mean."""

from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.addresses import parse_addresses
from tag_core.base.errors import TagError
from tag_core.base.spelling import plain_id, tidy
from tag_core.base.wording import some
from tag_core.search.words import spaced, words

_WORDS = "name_words"


class Directory:
    """A table of people with `person`, `name` and `addresses`. A person's number is their row."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.with_address = lru_cache(10_000)(self._with_address)  # a dossier asks for the same ones often

    def __len__(self) -> int:
        return self.table.num_rows

    def find(self, typed: str) -> int | None:
        """The person with this address, or else the only one of this name: in the mail, or else in scope.

        Several people who fit are an error, and so is a near miss, which is offered but never taken.
        """
        found = self.matching(typed)
        if len(found) > 1 and "in_scope" in self.table.column_names:
            in_scope = found[self.table["in_scope"].take(found).to_numpy()]
            found = in_scope if len(in_scope) == 1 else found
        if len(found) > 1:
            raise TagError(f"{typed[:80]!r} fits several people: give one of {self.listed(found)}")
        if not len(found) and "@" not in typed and len(near := self.suggest(typed)):
            raise TagError(f"nobody is called {typed[:80]!r}: did you mean {self.listed(near)}?")
        return int(found[0]) if len(found) else None

    def matching(self, typed: str) -> np.ndarray:
        """Whoever has this address, or else all who have each of these words in their name or addresses."""
        found = self.with_address(typed)
        return found if len(found) or "@" in typed else self._holding([f" {word} " for word in words(typed)])

    def suggest(self, typed: str, limit: int | None = None) -> np.ndarray:
        """Those whose names begin with the typed words. Whole words come first, then busy people."""
        name, at, _ = typed.partition("@")
        found = self._holding([f" {word}" for word in words(name)])
        if at:
            found = self._owners(pc.match_substring(self._addresses, typed.strip().lower()))
        found = self._busiest_first(found)
        return found[np.argsort(~np.isin(found, self.matching(typed)), kind="stable")][:limit]

    def _with_address(self, typed: str) -> np.ndarray:
        return self._owners(pc.is_in(self._addresses, pa.array(spellings(typed), self._addresses.type)))

    def addresses(self, numbers: np.ndarray) -> list[str]:
        return pc.list_flatten(self.table["addresses"].take(numbers)).to_pylist()

    def listed(self, numbers: np.ndarray) -> str:
        return some(self.table["person"].take(self._busiest_first(numbers)).to_pylist(), 8)

    def stored(self) -> pa.Table:
        """The table with the words of each name, which a Directory made from it need not work out again."""
        return self.table.append_column(_WORDS, self._words)

    @cached_property
    def _words(self) -> pa.Array | pa.ChunkedArray:
        if _WORDS in self.table.column_names:
            return self.table[_WORDS]
        people = zip(self.table["name"].to_pylist(), self.table["addresses"].to_pylist(), strict=True)
        names = (" ".join([name or "", *(a.split("@")[0] for a in addresses)]) for name, addresses in people)
        return pa.array([f" {spaced(name)} " for name in names], pa.string())

    @cached_property
    def _addresses(self) -> pa.ChunkedArray:
        return pc.list_flatten(self.table["addresses"])

    def _owners(self, found: pa.ChunkedArray) -> np.ndarray:
        owners = pc.list_parent_indices(self.table["addresses"]).filter(found)
        return np.array(sorted(set(owners.to_pylist())), np.int64)

    def _holding(self, pieces: list[str]) -> np.ndarray:
        found = np.arange(len(self) if pieces else 0)
        for piece in pieces:
            names = self._words if len(found) == len(self) else self._words.take(found)
            found = found[np.asarray(pc.match_substring(names, piece), bool)]
        return found

    def _busiest_first(self, numbers: np.ndarray) -> np.ndarray:
        counts = [
            self.table[n].take(numbers).to_numpy() for n in {"sent", "received"} & {*self.table.column_names}
        ]
        return numbers[np.argsort(-sum(counts), kind="stable")] if counts else numbers


def spellings(typed: str) -> list[str]:
    """The ways in which the mail may spell a typed address or node id."""
    plain = plain_id(tidy(typed))
    inside = [address for address in parse_addresses(plain) if "@" in address]
    return list(dict.fromkeys([typed.strip().lower().encode(errors="replace").decode(), plain, *inside]))
