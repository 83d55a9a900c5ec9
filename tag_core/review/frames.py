"""Search and review with DataFrames, for a notebook."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from tag_core.base.errors import TagError
from tag_core.review.collection import Collection
from tag_core.review.matters import Matter, Matters, day_of
from tag_core.review.people import parts_table, rank_people
from tag_core.review.recall import Recall, certify
from tag_core.review.review import Review, edit_matter, start_matter
from tag_core.review.sampling import draw_sample
from tag_core.search.export import message_table
from tag_core.search.search import Order, Search


class Mail:
    def __init__(self, collection: Collection, matters: Matters) -> None:
        self.collection, self.matters = collection, matters

    def search(self, query: str = "", limit: int | None = None, order: Order = "best") -> pd.DataFrame:
        """The messages that match a query as `tag search` takes it. `attrs["total"]` counts them all."""
        page = Search(self.collection.index, query, self.matters.marked).page(order, limit or None)
        frame = self.frame(page.rows).assign(score=page.scores)
        frame.attrs["total"] = page.total
        return frame

    def matter(
        self,
        name: str,
        about: str | None = None,
        *,
        query: str | None = None,
        like: Iterable[str] = (),
        since: date | str | None = None,
        until: date | str | None = None,
    ) -> "MatterFrames":
        """Open a matter or start it, with whatever is given. So a cell may be run again."""
        given = {"about": about, "query": query}
        days = {
            key: day_of(key, str(day)) for key, day in (("since", since), ("until", until)) if day is not None
        }
        changes: dict = {key: text for key, text in given.items() if text is not None} | days
        if not self.matters.known(name):
            return MatterFrames(
                self, start_matter(self.matters, self.collection, Matter(name, like=_listed(like), **changes))
            )
        old = self.matters.get(name)
        new = replace(old, like=(*old.like, *_listed(like)), **changes)
        return MatterFrames(self, edit_matter(self.matters, self.collection, new))

    def frame(self, rows: Sequence[int] | np.ndarray) -> pd.DataFrame:
        messages = self.collection.index.fetch(rows)
        frame = message_table(messages).to_pandas()
        return frame.assign(
            date=pd.to_datetime([message.date for message in messages], utc=True),
            text=[message.text for message in messages],
            quoted=[message.quoted for message in messages],
        )


class MatterFrames:
    def __init__(self, mail: Mail, review: Review) -> None:
        self.mail, self.review = mail, review

    def next(self, limit: int | None = 10) -> pd.DataFrame:
        offers = self.review.next(limit or None)
        frame = self.mail.frame([offer.row for offer in offers])
        return frame.assign(
            score=[offer.score for offer in offers], why=[" ".join(offer.why) for offer in offers]
        )

    def mark(
        self,
        messages: Iterable[str],
        grade: str | None = None,
        *,
        privileged: bool | None = None,
        note: str = "",
    ) -> None:
        """`messages` is one id or several, such as a frame's `message` column."""
        self.review.mark(
            self.mail.collection.find(_listed(messages)), grade, privileged=privileged, note=note
        )

    def marks(self) -> pd.DataFrame:
        marks = self.review.marks
        names = {"mark": "grade", "privileged": "privileged", "note": "note", "who": "who", "when": "when"}
        columns = {column: [getattr(mark, name) for mark in marks.values()] for column, name in names.items()}
        return self.mail.frame(list(marks)).assign(**columns)

    def people(self, subjects: Iterable[str] = (), limit: int | None = None) -> pd.DataFrame:
        """People by their part in the matter. Known `subjects` may be given by name or by address."""
        everyone = self.mail.collection.index.people
        numbers = {typed: everyone.find(typed) for typed in _listed(subjects)}
        if unknown := [typed for typed, number in numbers.items() if number is None]:
            raise TagError(f"{unknown[0][:80]!r} is nobody's name, and no address in the mail")
        known = [everyone.table["person"][number].as_py() for number in numbers.values()]
        return parts_table(self.review, rank_people(self.review, known, limit or None)).to_pandas()

    def sample(self, size: int) -> pd.DataFrame:
        return self.mail.frame(draw_sample(self.review, size))

    def recall(self) -> Recall:
        return certify(self.review)


def _listed(names: Iterable[str]) -> tuple[str, ...]:
    if isinstance(names, pd.DataFrame):
        names = names["message" if "message" in names else "person"]
    return (names,) if isinstance(names, str) else tuple(map(str, names))
