"""The three lists that messages are read from: a search, the queue and a sample."""

from typing import cast, get_args

import numpy as np
from flask import Blueprint, request

from tag_case.web.facets import facets_of
from tag_case.web.screen import PAGE, Listing, screen
from tag_case.web.visit import visit, whole_number
from tag_core.base.errors import TagError
from tag_core.review.sampling import unread_in_samples
from tag_core.search.search import Order
from tag_core.search.syntax import QueryError

pages = Blueprint("reading", __name__)


@pages.get("/search")
def search() -> str | tuple[str, int]:
    query, start, asked = request.args.get("q", "").strip(), whole_number("start"), request.args.get("order")
    try:
        found = visit.search(query)
        order = cast(Order, asked if asked in get_args(Order) else "best" if found.has_words else "oldest")
        page = found.page(order, PAGE + 1, start)
    except QueryError as error:
        return visit.page("review/bad_query.html", error=error), 400
    _log(query, page.total)
    rows = page.rows.tolist()
    listing = Listing(
        found, _by_thread(rows[:PAGE], order == "newest"), page.total, start, next(iter(rows[PAGE:]), None)
    )
    return screen("search", listing, order=order, query=query, facets=facets_of(query, found, page.total))


@pages.get("/queue")
def queue() -> str:
    offers = visit.review.next(PAGE)
    why = {offer.row: offer.why for offer in offers}
    return screen("queue", Listing(visit.search(visit.review.matter.query), list(why), len(why), why=why))


@pages.get("/sample")
def sample() -> str:
    rows = unread_in_samples(visit.review)
    return screen("sample", Listing(visit.search(visit.review.matter.query), rows[:PAGE], len(rows)))


def _log(query: str, total: int) -> None:
    """Once, however many of its messages are opened. A read-only case can still be searched."""
    if query and visit.desk.last_search != (query, visit.matter):
        visit.desk.last_search = query, visit.matter
        try:
            visit.run.matters.log_query(query, total, visit.matter)
        except (TagError, OSError) as error:
            visit.desk.news.append(f"This search was not logged: {error}")


def _by_thread(rows: list[int], newest_first: bool) -> list[int]:
    """The same messages, with each thread's together and in order of time, in the place of its first."""
    mail, listed = visit.run.mail, np.array(rows, np.int64)
    _, first, thread = np.unique(
        mail.index.facts["thread"].take(listed), return_index=True, return_inverse=True
    )
    times = np.arange(len(rows)) if newest_first else mail.dates[listed]
    return listed[np.lexsort([times, first[thread]])].tolist()
