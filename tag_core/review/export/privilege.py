"""Which messages an export must withhold: the privileged ones, and later ones that repeat them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from tag_core.review.review import Review
from tag_core.search.index import MailIndex
from tag_core.search.messages import Message
from tag_core.search.search import Search
from tag_core.search.words import words

PASSAGE = 8  # words
_PASTED = 30  # passages that must recur in a message's own words, where a few may be a turn of phrase
_MOST_LOOKED_UP = 200  # passages for each pair of messages
_LOGO_BYTES = 50_000  # a smaller picture is taken for part of a signature


@dataclass(frozen=True)
class _Content:
    message: Message
    own: set[str]  # passages, like the next two
    quoted: set[str]
    attached: set[str]
    files: set[str]  # hashes


def withheld(review: Review, rows: Iterable[int]) -> dict[int, str]:
    """Those of `rows` that are withheld, and why. Privilege that is marked in any matter counts."""
    index, marks = review.collection.index, review.marks
    privileged = sorted(set(index.rows_of(review.matters.marked()["privileged"]).tolist()) - {-1})
    secrets = _Secrets(index, privileged)
    reasons = {}
    for row in rows:
        if row in privileged:
            reasons[row] = (
                "marked privileged" if marks[row].privileged else "marked privileged in another matter"
            )
        elif privileged and marks[row].privileged is None and (source := secrets.repeated_in(row)):
            reasons[row] = f"repeats part of the privileged message {source.message}"
    return reasons


class _Secrets:
    def __init__(self, index: MailIndex, rows: list[int]) -> None:
        self._index, self._contents = index, [_content(index, row) for row in rows]
        self._first = cache(self._first_with)
        self._holders: dict[str, set[int]] = defaultdict(set)
        for number, secret in enumerate(self._contents):
            for key in {secret.message.thread} | secret.own | secret.attached | secret.files:
                self._holders[key].add(number)
        self._lengths = {
            PASSAGE,
            *(len(passage.split()) for secret in self._contents for passage in secret.own),
        }

    def repeated_in(self, row: int) -> Message | None:
        other = _content(self._index, row, self._lengths)
        keys = {other.message.thread} | other.own | other.quoted | other.attached | other.files
        suspects = sorted({number for key in keys for number in self._holders.get(key, ())})
        return next(
            (self._contents[n].message for n in suspects if self._repeats(other, self._contents[n])), None
        )

    def _repeats(self, other: _Content, secret: _Content) -> bool:
        if _before(other.message, secret.message) and not other.message.draft:
            return False
        text = secret.own | secret.attached
        answers = bool(secret.message.thread) and other.message.thread == secret.message.thread
        pasted = text & other.own
        versions = secret.attached & other.attached  # files made from one template share a little
        return bool(
            secret.files & other.files
            or (
                answers and (secret.own & other.quoted or self._any_new(secret.quoted & other.quoted, secret))
            )
            or self._any_new((text & other.quoted) | (secret.own & other.attached), secret)
            or (2 * len(versions) > len(secret.attached) and self._any_new(versions, secret))
            or ((len(pasted) >= _PASTED or pasted >= secret.own) and self._any_new(pasted, secret))
        )

    def _any_new(self, passages: set[str], secret: _Content) -> bool:
        """What earlier mail already says, such as a disclaimer, is not the privileged message's own."""
        telling = sorted(passage for passage in passages if passage.count(" ") >= 2)
        spread = telling[:: len(telling) // _MOST_LOOKED_UP + 1]
        return any(
            not (first := self._first(passage)) or not _before(first, secret.message) for passage in spread
        )

    def _first_with(self, passage: str) -> Message | None:
        rows = Search(self._index, f'"{passage}" NOT is:draft').page("oldest", 1).rows
        return next(iter(self._index.fetch(rows)), None)


def _before(one: Message, other: Message) -> bool:
    return bool(one.date and other.date and one.date < other.date)


def _content(index: MailIndex, row: int, lengths: Iterable[int] = (PASSAGE,)) -> _Content:
    def passages(text: str) -> set[str]:
        its = words(text)
        return {
            " ".join(its[start : start + size]) for size in lengths for start in range(len(its) - size + 1)
        }

    (message,) = index.fetch([row])
    documents = index.documents(message)
    return _Content(
        message,
        passages(message.text) or {" ".join(words(message.text))} - {""},
        passages(message.quoted),
        {passage for document in documents for passage in passages(document.text)},
        {
            document.sha256
            for document in documents
            if document.size > (_LOGO_BYTES if document.type.startswith("image/") else 0)
        },
    )
