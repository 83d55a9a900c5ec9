"""The review screen: a list of messages, one of them opened, and where each key leads from there."""

from dataclasses import dataclass, field

from flask import request

from tag_case.web.visit import visit, whole_number
from tag_core.search.search import Hit, Search

PAGE = 40  # messages in a list
THREAD = 12  # messages shown of a thread


@dataclass(frozen=True)
class Listing:
    search: Search  # whose words are highlighted
    rows: list[int]
    total: int
    start: int = 0
    following: int | None = None  # the row after the last of these
    why: dict[int, list[str]] = field(default_factory=dict)  # the words that speak for each row


def screen(kind: str, listing: Listing, **values: object) -> str:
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
