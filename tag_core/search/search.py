"""Finding messages by keyword or by meaning, among those of certain people and dates."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import TagError
from tag_core.base.wording import one_line
from tag_core.search.messages import Message, MessageFile, RowGroup

PLACES = {"text": "own words", "quoted": "quoted text"}
MAX_QUERY = 2000  # characters
SHORTEST_ID = 6
_AROUND = 110  # characters of a snippet on each side of the match
_GAP = "(?:[\\s>]|\u00a0)+"  # a phrase may wrap onto a quoted line
_ALIKE = {
    letter: f"(?:{'|'.join(group)})" for group in ("'\u2019\u2018", '"\u201c\u201d') for letter in group
}


@dataclass(frozen=True)
class Filter:
    people: Sequence[Sequence[str]] = ()  # each one's addresses; all of them must be party to a message
    since: datetime | None = None
    before: datetime | None = None

    def passes(self, group: RowGroup) -> np.ndarray:
        kept = np.ones(group.size, bool)
        if self.since or self.before:
            dates = group.read(["date"])["date"]
            for compare, moment in ((pc.greater_equal, self.since), (pc.less, self.before)):
                if moment:
                    kept &= _mask(compare(dates, pa.scalar(moment, dates.type)))
        if self.people and kept.any():
            table = group.read(["sender", "to", "cc", "bcc"])
            for addresses in map(pa.array, self.people):
                party = _mask(pc.is_in(table["sender"], addresses))
                for lists in table.columns[1:]:
                    party[_holding(lists, pc.is_in(pc.list_flatten(lists), addresses))] = True
                kept &= party
        return kept


@dataclass(frozen=True)
class Hit:
    message: Message
    place: str  # where the snippet is from: a value of PLACES
    snippet: str
    likeness: float | None = None


@dataclass(frozen=True)
class Hits:
    total: int
    shown: list[Hit]


def by_keyword(messages: MessageFile, phrases: Sequence[str], among: Filter, limit: int | None) -> Hits:
    """Messages that hold every phrase, in any case and any part, oldest first."""
    if sum(map(len, phrases)) > MAX_QUERY:
        raise TagError(f"a search takes at most {MAX_QUERY:,} characters")
    patterns = [_pattern(phrase) for phrase in phrases]

    def matches(group: RowGroup) -> tuple[int, list[Message]]:
        rows = np.flatnonzero(among.passes(group))
        for phrase, pattern in zip(phrases, patterns, strict=True):
            if len(rows):
                parts = group.read(["subject", *PLACES])
                rows = rows[_holds(parts if len(rows) == group.size else parts.take(rows), phrase, pattern)]
        dates = group.read(["date"])["date"].to_numpy()[rows]
        return len(rows), group.messages(rows[np.argsort(dates, kind="stable")[:limit]])

    total, oldest = 0, []
    for count, found in messages.scan(matches):
        total += count
        oldest += found
        if limit:
            oldest = sorted(oldest, key=_age)[:limit]
    return Hits(total, [_hit(message, patterns) for message in sorted(oldest, key=_age)])


def by_meaning(
    messages: MessageFile,
    query: np.ndarray,
    vectors: Iterable[np.ndarray],
    text_rows: np.ndarray,
    among: Filter,
    limit: int | None,
) -> Hits:
    """The messages nearest to a unit vector, one for each text. `text_rows` is -1 for no vector."""
    likeness = np.concatenate([block @ query for block in vectors])
    rows = np.flatnonzero(np.concatenate(list(messages.scan(among.passes))) & (text_rows >= 0))
    texts, first = np.unique(text_rows[rows], return_index=True)
    best = rows[first[np.argsort(-likeness[texts], kind="stable")[:limit]]]
    fetched = messages.fetch(best)
    return Hits(len(texts), [_hit(fetched[row], [], float(likeness[text_rows[row]])) for row in best])


def vector_at(vectors: Iterable[np.ndarray], row: int) -> np.ndarray:
    return next(islice(chain.from_iterable(vectors), row, None))


def find_message(messages: MessageFile, name: str) -> int:
    """The row of the message whose id begins with `name`, or one of whose copies has that source path."""
    name = name.strip()

    def matches(group: RowGroup) -> list[int]:
        ids, sources = group.read(["message", "sources"]).columns
        found = _mask(pc.starts_with(ids, name.lower())) & (len(name) >= SHORTEST_ID)
        found[_holding(sources, pc.equal(pc.list_flatten(sources), name))] = True
        return (np.flatnonzero(found) + group.start).tolist()

    rows = [row for found in messages.scan(matches) for row in found]
    if len(rows) != 1:
        fault = f"{len(rows):,} messages match" if rows else "no message matches"
        raise TagError(f"{fault} {name[:80]!r}: give an id or source path as a search or a dossier shows it")
    return rows[0]


def _pattern(phrase: str) -> str:
    """A regular expression that Arrow and Python read alike, for a phrase however it wraps or is encoded."""
    forms = {unicodedata.normalize("NFC", phrase), unicodedata.normalize("NFD", phrase)}
    forms |= {form.casefold() for form in forms if form.casefold() != form.lower()}

    def word(letters: str) -> str:
        return "".join(_ALIKE.get(letter) or re.escape(letter) for letter in letters)

    return "|".join(_GAP.join(map(word, form.split())) for form in sorted(forms))


def _holds(parts: pa.Table, phrase: str, pattern: str) -> np.ndarray:
    # Matched as bytes, an ASCII phrase is found several times faster: RE2 then ignores only ASCII case.
    columns = [part.cast(pa.binary()) for part in parts.columns] if phrase.isascii() else parts.columns
    return np.any([_mask(pc.match_substring_regex(c, pattern, ignore_case=True)) for c in columns], axis=0)


def _age(message: Message) -> float:
    return message.date.timestamp() if message.date else np.inf


def _hit(message: Message, patterns: Sequence[str], likeness: float | None = None) -> Hit:
    for part, place in PLACES.items():
        text = getattr(message, part)
        if found := next(filter(None, (re.search(p, text, re.IGNORECASE) for p in patterns)), None):
            start, end = max(found.start() - _AROUND, 0), found.end() + _AROUND
            snippet = "…" * (start > 0) + one_line(text[start:end], 600) + "…" * (end < len(text))
            return Hit(message, place, snippet, likeness)
    part = "quoted" if message.quoted.strip() and not message.text.strip() else "text"
    return Hit(message, PLACES[part], one_line(getattr(message, part)[:2000], 2 * _AROUND), likeness)


def _mask(found: pa.ChunkedArray) -> np.ndarray:
    return found.fill_null(False).to_numpy().copy()


def _holding(lists: pa.ChunkedArray, found: pa.ChunkedArray) -> np.ndarray:
    """The rows whose list has an entry that `found` marks."""
    return pc.list_parent_indices(lists).filter(found).to_numpy()
