"""The review screen: a list of messages from a search, the queue or a sample, and one of them opened."""

from dataclasses import dataclass, field
from typing import cast, get_args

import numpy as np
from flask import Blueprint, request

from tag_case.web.facets import facets_of
from tag_case.web.visit import visit, whole_number
from tag_core.review.sampling import unread_in_samples
from tag_core.search.search import Hit, Order, Search
from tag_core.search.syntax import QueryError

PAGE = 40  # messages in a list
THREAD = 12  # messages shown of a thread
pages = Blueprint("reading", __name__)


@dataclass(frozen=True)
class Listing:
    search: Search  # whose words are highlighted
    rows: list[int]
    total: int
    start: int = 0
    following: int | None = None  # the row after the last of these
    why: dict[int, list[str]] = field(default_factory=dict)  # the words that speak for each row


@pages.get("/search")
def search() -> str | tuple[str, int]:
    query, start, asked = request.args.get("q", "").strip(), whole_number("start"), request.args.get("order")
    try:
        found = visit.search(query)
        order = cast(Order, asked if asked in get_args(Order) else "best" if found.has_words else "oldest")
        page = found.page(order, PAGE + 1, start)
    except QueryError as error:
        return visit.page("review/bad_query.html", error=error), 400
    if query and visit.desk.last_search != (query, visit.matter):
        visit.desk.last_search = query, visit.matter
        visit.run.matters.log_query(query, page.total, visit.matter)
    rows = page.rows.tolist()
    listing = Listing(
        found, _by_thread(rows[:PAGE], order == "newest"), page.total, start, next(iter(rows[PAGE:]), None)
    )
    return _screen("search", listing, order=order, query=query, facets=facets_of(query, found, page.total))


@pages.get("/queue")
def queue() -> str:
    offers = visit.review.next(PAGE)
    why = {offer.row: offer.why for offer in offers}
    return _screen("queue", Listing(visit.search(visit.review.matter.query), list(why), len(why), why=why))


@pages.get("/sample")
def sample() -> str:
    rows = unread_in_samples(visit.review)
    return _screen("sample", Listing(visit.search(visit.review.matter.query), rows[:PAGE], len(rows)))


def _by_thread(rows: list[int], newest_first: bool) -> list[int]:
    """The same messages, with each thread's together and in order of time, in the place of its first."""
    mail, listed = visit.run.mail, np.array(rows, np.int64)
    _, first, thread = np.unique(
        mail.index.facts["thread"].take(listed), return_index=True, return_inverse=True
    )
    times = np.arange(len(rows)) if newest_first else mail.dates[listed]
    return listed[np.lexsort([times, first[thread]])].tolist()


def _screen(kind: str, listing: Listing, **values: object) -> str:
    index, rows = visit.run.mail.index, listing.rows
    at = min(whole_number("at"), len(rows) - 1)
    row = index.find(request.args["open"]) if request.args.get("open") else rows[at] if rows else None
    listed = row in rows
    at = rows.index(row) if row in rows else at

    def opening(place: int) -> str | None:
        if 0 <= place < len(rows):
            return visit.here(open=index.facts["message"][rows[place]].as_py(), at=place)
        if place < 0 and listing.start:
            return visit.here(open=None, start=max(listing.start - PAGE, 0), at=min(listing.start, PAGE) - 1)
        if place > 0 and listing.following is not None:
            return visit.here(open=None, start=listing.start + PAGE, at=None)
        return None

    following = opening(at + listed)
    if kind != "search":  # a marked message leaves these lists, so the next one takes its place
        after_mark = visit.here(open=None, at=max(at, 0))
    elif listed and at == len(rows) - 1 and listing.following is not None:
        # A search may drop the message once it is marked, so the next page begins with it to skip nothing.
        after_mark = visit.here(
            open=index.facts["message"][listing.following].as_py(), start=listing.start + at
        )
    else:
        after_mark = following or visit.here()
    return visit.page(
        f"review/{kind}.html",
        listing=listing,
        hits=listing.search.hits(rows),
        search=listing.search,
        marks=visit.review.marks if visit.matter else {},
        opened=None if row is None else _opened(row),
        at=at,
        steps={"previous": opening(at - 1), "following": following, "after_mark": after_mark},
        PAGE=PAGE,
        **values,
    )


@dataclass(frozen=True)
class Opened:
    hit: Hit
    thread: list[Hit]  # the part of it around this message, oldest first
    thread_size: int


def _opened(row: int) -> Opened:
    search = visit.search("")  # with no words to find, a snippet is how the message begins
    thread = search.index.thread(row).tolist()
    first = max(min(thread.index(row) - THREAD // 2, len(thread) - THREAD), 0)
    hits = search.hits(thread[first : first + THREAD])
    return Opened(hits[thread.index(row) - first], hits, len(thread))
