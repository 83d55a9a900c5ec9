"""How `tag search` prints messages and counts, as text or as CSV."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain

from tag_core.base.sheets import sheet_lines
from tag_core.base.wording import one_line, visible
from tag_core.report.rendering import render, show
from tag_core.search.export import COLUMNS, message_row
from tag_core.search.index import MailIndex
from tag_core.search.search import Hit, Search

_THREAD_AROUND = 10  # messages listed before and after the one shown


def print_hits(pages: Iterable[list[Hit]], full: bool, csv: bool) -> None:
    if not csv:
        for hits in pages:
            show(render("hits.txt", hits=hits, full=full).removesuffix("\n"))
        return

    def row(hit: Hit) -> list[object]:
        body = [hit.message.text, hit.message.quoted] * full
        likeness = None if hit.likeness is None else round(hit.likeness, 4)
        return [*message_row(hit.message), hit.place, hit.snippet, likeness, *body]

    columns = [*COLUMNS, "place", "snippet", "likeness", *["text", "quoted"] * full]
    print_table(columns, map(row, chain.from_iterable(pages)))


def print_message(index: MailIndex, row: int, full: bool, csv: bool) -> None:
    if csv:
        print_hits([Search(index, "").hits([row])], True, True)
        return
    (message,), thread = index.fetch([row]), index.thread(row).tolist()
    place = thread.index(row)
    nearby = thread if full else thread[max(place - _THREAD_AROUND, 0) : place + _THREAD_AROUND + 1]
    values = {"documents": index.documents(message), "thread": index.fetch(nearby), "length": len(thread)}
    show(render("shown.txt", message=message, full=full, **values).rstrip("\n"))


def print_counts(search: Search, by: str, limit: int | None, csv: bool) -> None:
    rows: list[tuple]
    if by == "month":
        columns, rows = [by], [(month or "undated", count) for month, count in search.by_month()[:limit]]
    elif by == "domain":
        columns, rows = [by], search.by_domain(limit)
    else:
        people, columns = search.index.people.table, ["person", "name"]
        counts = search.by_person("party" if by == "person" else "sender", limit)
        rows = [
            (*(people[name][number].as_py() or "" for name in columns), count) for number, count in counts
        ]
    if csv:
        print_table([*columns, "messages"], rows)
    elif rows:
        show("\n".join(f"{count:>9,}  {'  '.join(map(one_line, names))}".rstrip() for *names, count in rows))


def print_note(text: str, csv: bool) -> None:
    if csv:
        print(text, file=sys.stderr)
    else:
        show(text)


def print_table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    safe = ([visible(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    for line in sheet_lines(chain([columns], safe), ","):
        sys.stdout.buffer.write(line.encode())
    sys.stdout.buffer.flush()
