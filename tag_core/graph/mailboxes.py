"""The mailboxes that were collected, as the paths of the copies show them, and whose each one is."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tag_core.graph.columns import Columns, batches, encoded, matching, places
from tag_core.graph.network import tally
from tag_core.graph.traffic import Traffic

MAILBOXES = pa.schema(
    [
        ("mailbox", pa.string()),  # how the paths of its copies start
        ("owner", pa.string()),  # a person, or null
        ("rows", pa.list_(pa.int32())),  # its messages in messages.parquet
    ]
)

_SENT = r"_?sent(?:[ _-]?(?:items|mail|messages))?"
_FOLDER = r"(?i)^(?P<mailbox>(?:.*?/)??)\.?(?:{})(?:\.mbox)?(?:[/#:]|$)"
# What comes before a standard folder, or else a file or Maildir that holds one account's mail.
_PATTERNS = (
    _FOLDER.format(rf"inbox|{_SENT}|deleted[ _-]?items|outbox|drafts"),
    r"(?i)^(?P<mailbox>.*?(?:\.(?:pst|ost|mbox)\b|/(?:cur|new)/))",
)
_FEWEST_IN_A_MAILBOX = 5
_OWNERS_SHARE = 0.3


@dataclass(frozen=True)
class Mailboxes:
    names: pa.Array
    holds: sparse.csr_array  # mailboxes by messages
    sent_from: sparse.csr_array  # the same, for the folders of sent mail alone
    owner: np.ndarray  # the person who wrote or received the most of its mail, or -1

    def table(self, people: pa.ChunkedArray) -> pa.Table:
        rows = pa.ListArray.from_arrays(
            self.holds.indptr.astype(np.int32), self.holds.indices.astype(np.int32)
        )
        owners = people.take(pa.array(self.owner, mask=self.owner < 0))
        return pa.table([self.names, owners, rows], schema=MAILBOXES)


def find_mailboxes(messages: Columns, traffic: Traffic) -> Mailboxes:
    rows, pieces = [], []
    for start, batch in batches(messages, ["sources"]):
        rows.append(start + pc.list_parent_indices(batch["sources"]).to_numpy().astype(np.int32))
        pieces.append(_folders(batch["sources"].flatten()))
    folders = pa.chunked_array(pieces).combine_chunks()
    found = [
        pc.struct_field(pc.extract_regex(folders.dictionary, pattern), "mailbox") for pattern in _PATTERNS
    ]
    box_names = pc.coalesce(*found).cast(pa.string())
    names = box_names.drop_null().unique().sort()
    known = places(encoded([box_names]), names)
    # The other folders of a mailbox lie beside the standard ones, so their paths start with its name.
    box = _by_start(folders.dictionary, names, known)[folders.indices.to_numpy()]
    is_standard = (known >= 0)[folders.indices.to_numpy()]
    is_sent = matching(folders.dictionary, _FOLDER.format(_SENT))[folders.indices.to_numpy()]
    row, shape = np.concatenate(rows), (len(names), len(traffic.sender))
    holds, standard, sent_from = (
        tally(box[kept], row[kept], shape).sign() for kept in (box >= 0, is_standard, is_sent)
    )
    return Mailboxes(names, holds, sent_from, _owners(standard, traffic))


def _folders(paths: pa.Array) -> pa.DictionaryArray:
    """Each path up to its last part, unless that is the name of a file that holds many mails."""
    return encoded([pc.replace_substring_regex(paths, r"([/#])[^/#]*$", r"\1", max_replacements=1)])


def _by_start(folders: pa.Array, names: pa.Array, known: np.ndarray) -> np.ndarray:
    number = {name: place for place, name in enumerate(names.to_pylist()) if name}
    box = known.copy()
    for row, folder in zip(np.flatnonzero(known < 0), folders.filter(known < 0).to_pylist(), strict=True):
        starts = (folder[: end + 1] for end in range(len(folder) - 1, -1, -1) if folder[end] == "/")
        box[row] = next((number[start] for start in starts if start in number), -1)
    return box


def _owners(holds: sparse.csr_array, traffic: Traffic) -> np.ndarray:
    if not holds.shape[0]:
        return np.zeros(0, int)
    shape = (len(traffic.sender), traffic.parties)
    written = np.flatnonzero(traffic.sender >= 0)
    shares = holds @ tally(written, traffic.sender[written], shape)
    shares = sparse.csr_array(shares + holds @ tally(traffic.message, traffic.target, shape).sign())
    shares.sort_indices()
    size, most = holds.sum(axis=1), shares.max(axis=1).toarray()
    return np.where(
        (size >= _FEWEST_IN_A_MAILBOX) & (most >= _OWNERS_SHARE * size), shares.argmax(axis=1), -1
    )
