"""People ranked by their part in a matter. docs/methods/review.md gives the reasons for each weight."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.review.review import Review

_HOT = 3.0  # against 1 for a relevant message
_RECEIVED = 0.7  # against 1 for writing it
_FORWARDED, _FEW_WORDS = 0.4, 25  # for passing it on with next to nothing added
_LONG = 600  # words, at which a message counts half; press digests run to thousands
_BULK, _WITH_SUBJECT, _NOT_A_PERSON = 0.2, 2.0, 0.1
_NEVER_WRITTEN_TO = 0.3  # mostly newsletters and spam
_VOLUME_POWER, _VOLUME_FLOOR = 0.35, 200
_TABLE = pa.schema(
    {"rank": pa.int64(), "person": pa.string(), "addresses": pa.string(), "score": pa.float64()}
    | {
        "name": pa.string(),
        "wrote": pa.int64(),
        "received": pa.int64(),
        "hot": pa.int64(),
        "exhibits": pa.string(),
    }
)


@dataclass(frozen=True)
class Exhibit:
    row: int
    role: str  # wrote or received
    grade: str | None  # None for an unread message that the queue thinks relevant


@dataclass(frozen=True)
class Part:
    rank: int
    person: str
    name: str
    addresses: list[str]
    score: float
    wrote: int  # of the messages marked relevant or hot, like the next
    received: int
    hot: int
    exhibits: list[Exhibit]  # hot, then relevant, then unread


def rank_people(
    review: Review, subjects: Sequence[str] = (), limit: int | None = None, exhibits: int | None = 8
) -> list[Part]:
    """Everyone with a part in the matter, best first. `subjects` are known subjects' main addresses."""
    review = review.frozen()
    everyone, marks, beliefs = review.collection.index.people.table, review.marks, review.beliefs()
    rows = np.flatnonzero(beliefs)
    grades = [marks[row].grade if row in marks else None for row in rows.tolist()]
    levels = np.array([{"hot": 2, "relevant": 1}.get(grade or "", 0) for grade in grades], int)
    known = pc.is_in(everyone["person"], pa.array(subjects, everyone["person"].type)).to_numpy()
    mail, person, wrote, credit, thread = _credits(review, rows, beliefs[rows], levels == 2, known)

    # A thread counts by the root of its size, so that one long exchange is not a large part.
    pairs, pair = np.unique(np.stack([person, thread]), axis=1, return_inverse=True)
    totals = np.bincount(pairs[0], np.sqrt(np.bincount(pair, credit**2)), len(everyone))
    volume = everyone["sent"].to_numpy() + everyone["received"].to_numpy()
    scores = totals / (1 + volume / _VOLUME_FLOOR) ** _VOLUME_POWER
    scores[everyone["automated"].to_numpy() | everyone["role_account"].to_numpy()] *= _NOT_A_PERSON
    scores[everyone["received"].to_numpy() == 0] *= _NEVER_WRITTEN_TO
    ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)][:limit]

    order = np.lexsort((-credit, -levels[mail], person))
    starts, ends = (np.searchsorted(person[order], ranked, side) for side in ("left", "right"))
    parts = []
    for rank, who in enumerate(everyone.select(["person", "name", "addresses"]).take(ranked).to_pylist()):
        theirs = order[starts[rank] : ends[rank]]
        level, written = levels[mail[theirs]], wrote[theirs]
        shown = [
            Exhibit(int(rows[mail[link]]), "wrote" if wrote[link] else "received", grades[mail[link]])
            for link in theirs[:exhibits]
        ]
        counts = [int(mask.sum()) for mask in ((level > 0) & written, (level > 0) & ~written, level == 2)]
        named = who["person"], who["name"] or "", who["addresses"]
        parts.append(
            Part(rank + 1, *named, float(scores[ranked[rank]]), counts[0], counts[1], counts[2], shown)
        )
    return parts


def _credits(
    review: Review, rows: np.ndarray, beliefs: np.ndarray, hot: np.ndarray, known: np.ndarray
) -> tuple[np.ndarray, ...]:
    """For each message and party to it: its place in `rows`, the person, whether they wrote it, its worth to
    them, and its thread."""
    features = review.collection.features
    facts = review.collection.index.facts.select(["sender", "recipients", "bulk", "thread"]).take(rows)
    sender, recipients = facts["sender"].to_numpy(), facts["recipients"].combine_chunks()
    written = np.flatnonzero(sender >= 0)
    mail = np.concatenate([written, pc.list_parent_indices(recipients)])
    person = np.concatenate([sender[written], recipients.flatten()])
    wrote = np.arange(len(mail)) < len(written)

    brevity = 1 / (1 + (features.all_words[rows] / _LONG) ** 2)
    worth = beliefs * np.where(hot, _HOT * np.sqrt(brevity), brevity)
    worth *= np.where(facts["bulk"], _BULK, 1) / np.sqrt(np.maximum(recipients.value_lengths(), 1))
    own = features.own_words[rows]
    passed_on = (own < _FEW_WORDS) & (features.all_words[rows] > 10 * own)
    credit = worth[mail] * np.where(wrote, np.where(passed_on[mail], _FORWARDED, 1), _RECEIVED)
    other_subjects = np.bincount(mail, known[person], len(rows))[mail] - known[person]
    credit *= np.where(other_subjects > 0, _WITH_SUBJECT, 1)
    return mail, person, wrote, credit, facts["thread"].to_numpy()[mail]


def parts_table(review: Review, parts: Sequence[Part]) -> pa.Table:
    """One row for each person, with the ids of their exhibits."""
    rows = [exhibit.row for part in parts for exhibit in part.exhibits]
    ids = dict(zip(rows, review.collection.ids_of(rows), strict=True))
    records = [
        vars(part)
        | {
            "addresses": ";".join(part.addresses),
            "exhibits": ";".join(ids[each.row] for each in part.exhibits),
        }
        for part in parts
    ]
    return pa.Table.from_pylist(records, _TABLE)
