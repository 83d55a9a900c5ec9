"""The people of the graph, found by any address that the user's files give for them."""

import hashlib
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.addresses import parse_addresses
from tag_core.base.spelling import plain_id, tidy

Key = int | str  # a person's number, or the address of someone who is not in the graph


@lru_cache(2**16)
def addresses_in(cell: str) -> tuple[str, ...]:
    """The addresses in a cell, in the spelling of the graph. A cell without any is an id."""
    plain = plain_id(tidy(cell))
    return tuple(address for address in parse_addresses(plain) if "@" in address) or (plain,)


def lot(address: str, purpose: str) -> bytes:
    """A random value to sort by. It depends on no other person and on no mail."""
    return hashlib.blake2b(f"{purpose} {address}".encode(errors="replace"), digest_size=8).digest()


class Roll:
    def __init__(self, people: pa.Table) -> None:
        self.people = people
        lists = people["addresses"].combine_chunks()
        addresses = [*pc.list_flatten(lists).to_pylist(), *people["person"].to_pylist()]
        owners = [*pc.list_parent_indices(lists).to_pylist(), *range(people.num_rows)]
        self._numbers: dict[str, int] = dict(zip(addresses, owners, strict=True))
        for odd in pc.indices_nonzero(pc.match_substring_regex(pa.array(addresses, "str"), "[^!-@[-~]")):
            self._numbers.setdefault(tidy(addresses[odd.as_py()]).lower(), owners[odd.as_py()])

    def __len__(self) -> int:
        return self.people.num_rows

    def named(self, cell: str) -> dict[Key, str]:
        """Each person whom a cell names, with the address that it gives for them."""
        addresses = (cell.lower(),) if cell.lower() in self._numbers else addresses_in(cell)
        return {self._numbers.get(address, address): address for address in addresses}

    def has(self, cell: str) -> bool:
        return any(isinstance(key, int) for key in self.named(cell))

    def address(self, key: Key) -> str:
        return key if isinstance(key, str) else self.people["person"][key].as_py()

    @staticmethod
    def numbers(keys: Iterable[Key]) -> np.ndarray:
        """Those of these people who are in the graph, sorted."""
        return np.array(sorted(key for key in keys if isinstance(key, int)), np.int64)

    @cached_property
    def drawing_order(self) -> list[int]:
        """Everyone in the order in which they are drawn to be cleared. No setting changes it."""
        lots = [lot(person, "draw") for person in self.people["person"].to_pylist()]
        return sorted(range(len(lots)), key=lots.__getitem__)
