"""Who wrote to whom, as arrays of numbers: first between addresses, then between people."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import TagError
from tag_core.graph.columns import Columns, batches, column_of, encoded, places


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
        order = np.argsort(person[self.source].astype(np.int64) * people + person[self.target])
        order = order[np.argsort(self.message[order], kind="stable")]
        source, target, message = person[self.source[order]], person[self.target[order]], self.message[order]
        del order
        kept = source != target
        kept[1:] &= (source[1:] != source[:-1]) | (target[1:] != target[:-1]) | (message[1:] != message[:-1])
        source, target, message = source[kept], target[kept], message[kept]
        sender = np.where(self.sender >= 0, person[self.sender], -1)
        return Traffic(people, sender, source, target, message, person[self.named], self.named_in)

    def among(self, parties: np.ndarray) -> np.ndarray:
        """A mask over all parties that holds the given ones."""
        return self.count(parties) > 0

    def count(self, parties: np.ndarray) -> np.ndarray:
        """How often each party occurs."""
        return np.bincount(parties[parties >= 0], minlength=self.parties)


def address_traffic(messages: Columns, edges: Columns) -> tuple[pa.Array, Traffic]:
    """Every address, sorted, and the traffic between them."""
    lists, named_in = [], []
    for start, batch in batches(messages, ["sender", "to", "draft"]):
        rows = np.flatnonzero(pc.and_not(batch["sender"].is_null(), batch["draft"].fill_null(False)))
        lists.append(batch["to"].take(rows).flatten())
        named_in.append(start + rows[pc.list_parent_indices(batch["to"].take(rows)).to_numpy()])
    columns = [
        column_of(messages, "sender"),
        column_of(edges, "source"),
        column_of(edges, "target"),
        encoded(lists),
    ]
    addresses = pa.chunked_array([column.dictionary for column in columns]).unique().sort().cast(pa.string())
    if not len(addresses):
        raise TagError("the messages name no sender or recipient, so there is nobody to rank")
    sender, source, target, named = (places(column, addresses) for column in columns)
    del columns
    message = places(column_of(edges, "message"), messages["message"])
    if (message < 0).any():
        raise TagError("the edges belong to other messages than these: parse the sources again")
    both_ways = places(column_of(edges, "kind"), pa.array(["report"])) == 0
    return addresses, Traffic(
        parties=len(addresses),
        sender=sender,
        source=np.concatenate([source, target[both_ways]]),
        target=np.concatenate([target, source[both_ways]]),
        message=np.concatenate([message, message[both_ways]]),
        named=named,
        named_in=np.concatenate(named_in),
    )
