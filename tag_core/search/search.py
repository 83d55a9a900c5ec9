"""One query on an index: its matches in order, their counts, and where its words stand in them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import tantivy

from tag_core.base.errors import TagError
from tag_core.search import highlight
from tag_core.search.counts import MOST_VALUES, Role, every_person, tally
from tag_core.search.engine import UNDATED, EngineError, engine_errors
from tag_core.search.index import MailIndex
from tag_core.search.messages import Message
from tag_core.search.query import parse
from tag_core.search.syntax import FILTERS, WILDCARD, Near, Phrase, QueryError, sought
from tag_core.search.translate import Marked, Translation, rows_query

Order = Literal["best", "oldest", "newest"]
PLACES = {"own": "own words", "quoted": "quoted text"}


@dataclass(frozen=True)
class Page:
    total: int
    rows: np.ndarray
    scores: np.ndarray  # BM25; 0 in an order by date


@dataclass(frozen=True)
class Hit:
    row: int
    message: Message
    place: str  # where the snippet is from: own words, quoted text, or an attachment with its name
    snippet: str
    likeness: float | None = None


class Search:
    def __init__(
        self,
        index: MailIndex,
        query: str,
        marked: Marked | None = None,
        within: Sequence[int] | np.ndarray | None = None,
        filters: str = "",
    ) -> None:
        """`filters` is a second query that the matches must meet, and `within` lists the rows to search."""
        self.index, self.query = index, query
        self.whole_query = f"({query}) {filters}" if query.strip() and filters else query.strip() or filters
        node, translation = parse(query), Translation(index, query, marked)
        self._query, self._sought = translation.query(node), sought(node)
        self.people = translation.people
        if filters:
            narrower = Search(index, filters, marked)
            self._query = self._query.and_must_match(narrower._query)
            self.people |= narrower.people
        if within is not None:
            self._query = self._query.and_must_match(rows_query(index, np.asarray(within, np.int64)))

    @property
    def has_words(self) -> bool:
        """Without words to find, no match is better than another, and `best` means oldest."""
        return bool(self._sought)

    def count(self) -> int:
        return self._top(1, "row").total

    def matches(self) -> Page:
        return self.page("best", None)

    def page(self, order: Order = "best", limit: int | None = 20, offset: int = 0) -> Page:
        end = max(min(offset + limit, len(self.index)) if limit is not None else self.count(), 1)
        if order != "best" or not self.has_words:
            top = self._top(end, "newest" if order == "newest" else "oldest")
        else:
            # Ties go by row, not by how the index was built, so all that tie for last place are fetched.
            top = self._top(end + 100)
            while len(top.rows) < top.total and top.scores[-1] == top.scores[end - 1]:
                top = self._top(min(8 * len(top.rows), top.total))
        kept = slice(offset, None if limit is None else offset + limit)
        return Page(top.total, top.rows[kept], top.scores[kept])

    def by_month(self) -> list[tuple[str | None, int]]:
        """In order of time, with undated mail last, under None."""
        months = sorted(self._short_tallies["month"], key=lambda pair: (pair[0] == UNDATED, pair[0]))
        return [(None if m == UNDATED else f"{m // 12:04}-{m % 12 + 1:02}", count) for m, count in months]

    def by_filter(self) -> dict[str, int]:
        return dict.fromkeys(FILTERS, 0) | dict(self._short_tallies["filter"])

    def by_person(self, role: Role = "party", limit: int | None = 20) -> list[tuple[int, int]]:
        """People's numbers, with how many of the matches they were party to or sent."""
        if limit is None or limit > MOST_VALUES:
            return every_person(self.index, self.matches().rows, role)[:limit]
        with self._running():
            return tally(self.index, self._query, [role], limit)[role]

    def by_domain(self, limit: int | None = 20) -> list[tuple[str, int]]:
        """Each domain is counted with its subdomains, as `domain:` finds it."""
        with self._running():
            if limit is None or limit > MOST_VALUES:
                return [
                    p for p in self.index.searcher.terms_with_prefix("domain", "", self._query, limit) if p[1]
                ]
            return tally(self.index, self._query, ["domain"], limit)["domain"]

    def spans(self, text: str, field: str | None = None) -> list[highlight.Span]:
        """What to highlight in the text of one of syntax.TEXT_FIELDS or, with no field, in any text."""
        wanted = [node for node in self._sought if field is None or field in _first(node).fields]
        return highlight.spans(text, wanted) if wanted else []

    def hits(self, rows: Sequence[int] | np.ndarray) -> list[Hit]:
        messages = self.index.fetch(rows)
        return [Hit(int(row), m, *self._excerpt(m)) for row, m in zip(rows, messages, strict=True)]

    def _excerpt(self, message: Message) -> tuple[str, str]:
        def parts() -> Iterator[tuple[str, str, str]]:
            yield "own", PLACES["own"], message.text
            yield "quoted", PLACES["quoted"], message.quoted
            for document in self.index.documents(message):
                yield "attachment", f"attachment {document.name}", document.text
                yield "filename", "attachment name", document.name

        for field, place, text in parts() if self.has_words else ():
            if found := self.spans(text, field):
                return place, highlight.snippet(text, found)
        place, text = next(((p, text) for _, p, text in parts() if text.strip()), (PLACES["own"], ""))
        return place, highlight.snippet(text, [])

    def _top(self, count: int, by: str | None = None) -> Page:
        with self._running():
            # Tantivy's type stubs leave out the count.
            found: Any = self.index.searcher.search(self._query, count, True, by, order=tantivy.Order.Asc)
            keys, places = zip(*found.hits, strict=True) if found.count else ((), ())
            rows = np.array(self.index.searcher.fast_field_values("row", list(places)), np.int64)
        if by:
            return Page(found.count, rows, np.zeros(len(rows)))
        order = np.lexsort([rows, -(scores := np.round(keys, 3))])
        return Page(found.count, rows[order], scores[order])

    @cached_property
    def _short_tallies(self) -> dict[str, list[tuple]]:
        with self._running():
            return tally(self.index, self._query, ["month", "filter"], MOST_VALUES)

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with engine_errors():
                yield
        except EngineError as error:
            if "expansions" not in str(error):
                advice = f"if every search fails, delete {self.index.folder} and run `dvc repro`"
                raise TagError(f"this search failed ({error}): {advice}") from None
            fault = "a wildcard in a phrase or beside NEAR fits too many words: give more of its letters"
            raise QueryError(fault, self.query, self.query.find(WILDCARD)) from None


def _first(node: Phrase | Near) -> Phrase:
    return node.first if isinstance(node, Near) else node
