"""Who wrote to whom, as arrays of numbers: first between addresses, then between people."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import TagError
from tag_core.graph.columns import Columns


@dataclass(frozen=True)
class Traffic:
    """A party is an address or a person, and a message is its row in the messages table."""

    parties: int
    sender: np.ndarray  # per message; -1 where there is none
    source: np.ndarray  # per link, like the next two
    target: np.ndarray
    message: np.ndarray
    named: np.ndarray  # the parties named in messages with no sender, who may have no link
    named_in: np.ndarray  # the message that names each

    def between(self, person: np.ndarray) -> "Traffic":
        """With each address replaced by its `person`: sorted by message, without repeats or self-loops."""
        people = int(person.max()) + 1
        source, target = person[self.source], person[self.target]
        order = np.argsort(source.astype(np.int64) * people + target)
        order = order[np.argsort(self.message[order], kind="stable")]
        links = np.stack([source[order], target[order], self.message[order]])
        fresh = np.diff(links, prepend=np.int32(-1)).any(axis=0)
        source, target, message = links[:, fresh & (links[0] != links[1])]
        sender = np.where(self.sender >= 0, person[self.sender], -1)
        return Traffic(people, sender, source, target, message, person[self.named], self.named_in)

    def among(self, parties: np.ndarray) -> np.ndarray:
        """A mask over all parties that holds the given ones."""
        return self.count(parties) > 0

    def count(self, parties: np.ndarray) -> np.ndarray:
        """How often each party occurs."""
        return np.bincount(parties[parties >= 0], minlength=self.parties)


def numbered(values: pa.ChunkedArray, known: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The place of each value in `known`, or -1."""
    return pc.index_in(values, value_set=known).fill_null(-1).to_numpy()


def _encoded(addresses: pa.ChunkedArray) -> pa.DictionaryArray:
    return addresses.cast(pa.string()).dictionary_encode().combine_chunks()


def address_traffic(messages: Columns, edges: Columns) -> tuple[pa.Array, Traffic]:
    """Every address, sorted, and the traffic between them."""
    senders = messages["sender"]
    senderless = np.flatnonzero(senders.is_null().to_numpy())
    lists = (
        messages["to"].take(senderless) if len(senderless) else pa.chunked_array([], pa.list_(pa.string()))
    )
    columns = [_encoded(senders), *(_encoded(edges[end]) for end in ("source", "target"))]
    columns.append(_encoded(pc.list_flatten(lists)))
    addresses = pa.chunked_array([column.dictionary for column in columns]).unique().sort()
    if not len(addresses):
        raise TagError("the messages name no sender or recipient, so there is nobody to rank")
    sender, source, target, named = (
        pc.index_in(column.dictionary, addresses).take(column.indices).fill_null(-1).to_numpy()
        for column in columns
    )
    message = numbered(edges["message"], messages["message"])
    if (message < 0).any():
        raise TagError("the edges belong to other messages than these: parse the sources again")
    both_ways = pc.equal(edges["kind"], "report").to_numpy()
    return addresses, Traffic(
        parties=len(addresses),
        sender=sender,
        source=np.concatenate([source, target[both_ways]]),
        target=np.concatenate([target, source[both_ways]]),
        message=np.concatenate([message, message[both_ways]]),
        named=named,
        named_in=senderless[pc.list_parent_indices(lists).to_numpy()],
    )
