"""The review of one matter: its marks, and the queue that learns from them."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from tag_core.base.errors import TagError
from tag_core.review.collection import Collection
from tag_core.review.marks import Entry, Mark, append_marks, append_undo
from tag_core.review.matters import Matter, Matters
from tag_core.review.queue import Offer
from tag_core.review.reviewer import reviewer
from tag_core.review.state import Progress, State
from tag_core.search.search import Search


class Review:
    """It follows the matter's files, so it sees at once what another process or a git merge has added."""

    def __init__(self, matters: Matters, name: str, collection: Collection) -> None:
        self.matters, self.collection, self.name = matters, collection, matters.folder_of(name).name
        self._log = matters.log_of(name)
        self._held: tuple[object, State] | None = None
        self._fixed: State | None = None

    @property
    def _state(self) -> State:
        if self._fixed:
            return self._fixed
        files = [path.stat() for path in (self._log, self._log.with_name("matter.json")) if path.exists()]
        version = [(file.st_ino, file.st_mtime_ns, file.st_size) for file in files]
        if not (held := self._held) or held[0] != version:
            held = self._held = version, State(self.matters, self.name, self.collection)
        return held[1]

    def frozen(self) -> "Review":
        """A view that stays as the review is now, for work that must not see a mark arrive half-way."""
        still = copy(self)
        still._fixed = self._state
        return still

    @property
    def matter(self) -> Matter:
        return self._state.matter

    @property
    def marks(self) -> dict[int, Mark]:
        return self._state.marks

    @property
    def entries(self) -> list[Entry]:
        return self._state.entries

    @property
    def within(self) -> np.ndarray:
        return self._state.within

    @property
    def mail_digest(self) -> str:
        return self._state.digest

    @property
    def provisional(self) -> bool:
        return not self.collection.final

    def unread(self) -> np.ndarray:
        return self._state.unread.copy()

    def found(self) -> np.ndarray:
        return self._state.found.copy()

    def scores(self) -> np.ndarray:
        return self._state.queue.scores

    def beliefs(self) -> np.ndarray:
        """1 for what is marked relevant. The head of the queue gets less, by what it has yielded lately."""
        beliefs, recent = self.found().astype(float), self.progress().recent
        rows, chances = self._state.queue.likely(int(beliefs.sum()))
        beliefs[rows] = chances * (sum(recent) + 1) / (len(recent) + 2)
        return beliefs

    def next(self, limit: int | None = 10) -> list[Offer]:
        return self._state.queue.offers(limit)

    def caveats(self) -> list[str]:
        """What whoever reads the queue or the ranking of people should know."""
        lines = []
        if not self._state.queue.taught:
            lines.append(
                "Nothing in the mail fits this matter yet, so the order means little: "
                "describe it in other words, give it a query, or mark a message relevant."
            )
        if self.provisional:
            lines.append(
                "This order is provisional: it uses no vectors until `dvc repro` has embedded the mail."
            )
        return lines

    def mark(
        self,
        rows: Sequence[int],
        grade: str | None = None,
        *,
        privileged: bool | None = None,
        note: str = "",
        who: str | None = None,
    ) -> None:
        """What is not given stays as it was. The grade "unread" puts a message back into the queue."""
        append_marks(self._log, self.collection.ids_of(rows), grade or "", privileged, note, _name(who))

    def undo(self, who: str | None = None) -> list[int]:
        rows = self.collection.index.rows_of(append_undo(self._log, _name(who)))
        return rows[rows >= 0].tolist()

    def progress(self) -> Progress:
        return self._state.progress()

    def chronology(self) -> list[tuple[int, Mark]]:
        """Every hot and relevant message, oldest first and undated last, even one outside the dates."""
        marks = self.marks
        rows = np.array(sorted(row for row, mark in marks.items() if mark.relevant), np.int64)
        return [
            (row, marks[row]) for row in rows[np.argsort(self.collection.dates[rows], kind="stable")].tolist()
        ]


def start_matter(matters: Matters, collection: Collection, matter: Matter) -> Review:
    """Add a matter. The messages that it starts from are marked relevant."""
    return _saved(matters.add, matters, collection, matter, ())


def edit_matter(matters: Matters, collection: Collection, matter: Matter) -> Review:
    return _saved(matters.replace, matters, collection, matter, matters.get(matter.name).like)


def _saved(
    save: Callable[[Matter], None],
    matters: Matters,
    collection: Collection,
    matter: Matter,
    had: Sequence[str],
) -> Review:
    Search(collection.index, matter.query)  # it refuses a malformed one
    if not collection.within(matter).any():
        raise TagError("no message lies within those dates")
    rows = collection.find([message for message in matter.like if message not in had])
    save(replace(matter, like=tuple(dict.fromkeys([*had, *collection.ids_of(rows)]))))
    review = Review(matters, matter.name, collection)
    if fresh := [row for row in rows if row not in review.marks or not review.marks[row].relevant]:
        review.mark(fresh, "relevant")
    return review


def _name(who: str | None) -> str:
    if who is not None and not who.strip():
        raise TagError("a mark needs the name of whoever made it")
    return " ".join((who or reviewer()).split())
