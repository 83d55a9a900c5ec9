"""Which messages are one conversation: by their reply headers, or else by subject and parties."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tag_core.base.subject_lines import subject_key
from tag_core.parse.duplicates import NO_DATE, dates_of

THREAD_COLUMNS = ["own_id", "references", "subject", "sender", "to", "cc", "date"]
MAX_SILENCE = 60 * 86_400_000  # between a mail and an answer that only its subject ties to it
_MOST_RECIPIENTS = 50  # of one mail that count as its parties
_MIXER = 0x5851F42D4C957F2D  # an odd number that spreads one hash before another is added to it

Pairs = tuple[np.ndarray, np.ndarray]


def thread_starts(copies: Iterable[pa.Table], count: int) -> np.ndarray:
    """For each of `count` messages, the number of the earliest message of its thread.

    `copies` has the THREAD_COLUMNS, the `number` of each copy's message, and whether it `is_first` among its
    copies.
    """
    dates, needs_parent = np.full(count, NO_DATE), np.zeros(count, bool)
    has_references = np.zeros(count, bool)
    tokens: list[Pairs] = []
    pairs: list[Pairs] = []
    people: list[Pairs] = []
    for table in copies:
        numbers = table["number"].to_numpy()
        answering = numbers[pc.list_parent_indices(table["references"]).to_numpy()]
        has_references[answering] = True
        tokens.append((pc.list_flatten(table["references"]).to_numpy(), answering))
        tokens.append(
            (table["own_id"].drop_null().to_numpy(), numbers[table["own_id"].is_valid().to_numpy()])
        )
        table = table.filter(table["is_first"])
        dates[table["number"].to_numpy()] = dates_of(table)
        _note_parties(table, needs_parent, pairs, people)
    links = [_sharing(*_joined(tokens))]
    needs_parent &= ~has_references
    for keys in (pairs, people):  # a reply goes back to someone; a forward goes on to someone else
        links.append(_answers(*_joined(keys), dates, needs_parent))
        needs_parent[links[-1][0]] = False
    one, other = _joined(links)
    graph = sparse.coo_array((np.ones(len(one), bool), (one, other)), shape=(count, count))
    thread = connected_components(graph, directed=False)[1]
    by_date = np.argsort(np.where(dates == NO_DATE, -NO_DATE, dates), kind="stable")
    return by_date[np.unique(thread[by_date], return_index=True)[1]][thread]


def _note_parties(mail: pa.Table, needs_parent: np.ndarray, pairs: list[Pairs], people: list[Pairs]) -> None:
    """Add keys for each subject with each pair of sender and recipient, and with each party alone."""
    mail = mail.filter(pc.and_(mail["sender"].is_valid(), mail["date"].is_valid()))
    subjects = mail["subject"].combine_chunks().dictionary_encode()
    keys = [subject_key(subject) for subject in subjects.dictionary.to_pylist()]
    subject = np.array([hash(key) for key, _ in keys], np.int64)[subjects.indices.to_numpy()]
    is_reply = np.array([marked for _, marked in keys], bool)[subjects.indices.to_numpy()]
    mail, is_reply, subject = (
        mail.filter(subject != 0),
        is_reply[subject != 0],
        subject[subject != 0] * _MIXER,
    )
    numbers, sender = mail["number"].to_numpy(), _hashes(mail["sender"])
    needs_parent[numbers] = is_reply
    people.append((subject + sender, numbers))
    for name in ("to", "cc"):
        lists = pc.list_slice(mail[name], 0, _MOST_RECIPIENTS)
        rows, recipient = pc.list_parent_indices(lists).to_numpy(), _hashes(pc.list_flatten(lists))
        pairs.append((subject[rows] + sender[rows] + recipient, numbers[rows]))
        people.append((subject[rows] + recipient, ~numbers[rows]))


def _hashes(addresses: pa.ChunkedArray) -> np.ndarray:
    encoded = addresses.combine_chunks().dictionary_encode()
    return np.array(list(map(hash, encoded.dictionary.to_pylist())), np.int64)[encoded.indices.to_numpy()]


def _joined(pieces: list[Pairs]) -> Pairs:
    """The pieces as one. The list is emptied, to free its memory."""
    first, second = (np.concatenate(column) for column in zip(*pieces, strict=True))
    pieces.clear()
    return first, second


def _sharing(tokens: np.ndarray, messages: np.ndarray) -> Pairs:
    order = np.argsort(tokens)
    same = np.flatnonzero(np.diff(tokens[order]) == 0)
    return messages[order[same]], messages[order[same + 1]]


def _answers(keys: np.ndarray, entries: np.ndarray, dates: np.ndarray, needs_parent: np.ndarray) -> Pairs:
    """Each message that needs a parent, and the message before it under the same key.

    An entry is the number of a message, or its complement where the message can only be a parent.
    """
    messages = np.maximum(entries, ~entries)
    asks = (entries >= 0) & needs_parent[messages]
    wanted = pc.is_in(pa.array(keys), pa.array(keys[asks])).to_numpy(zero_copy_only=False)
    keys, messages, asks = keys[wanted], messages[wanted], asks[wanted]
    order = np.lexsort((~asks, messages, needs_parent[messages], dates[messages], keys))
    keys, messages, asks = keys[order], messages[order], asks[order]
    follows = (np.diff(keys) == 0) & (np.diff(dates[messages]) <= MAX_SILENCE) & (np.diff(messages) != 0)
    later = np.flatnonzero(follows & asks[1:]) + 1
    return messages[later], messages[later - 1]
