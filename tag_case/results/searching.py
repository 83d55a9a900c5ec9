"""The search that the arguments of `tag search` ask for."""

import argparse
from collections.abc import Iterator

from tag_case.results.search_output import print_counts, print_hits, print_message, print_note
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.base.wording import counted, one_line, some
from tag_core.search.arguments import from_arguments, without_filters
from tag_core.search.index import MailIndex
from tag_core.search.query import term
from tag_core.search.ranges import covered
from tag_core.search.search import Search

DEFAULT_LIMIT = 20
_AT_A_TIME = 500  # messages in memory, however many are printed


def print_search(args: argparse.Namespace) -> None:
    dataset = Dataset(args.dataset)
    index = MailIndex(dataset.data("index"))
    if args.show:
        print_message(index, index.find(args.show), args.full, args.csv)
        return
    query = from_arguments(args.words, lambda name: len(index.people.matching(name)) > 0)
    filters = " ".join([*(_person(index, typed) for typed in args.person), *_dates(args.since, args.until)])
    limit = (DEFAULT_LIMIT if args.limit is None and args.count != "month" else args.limit) or None
    if args.meaning or args.like:
        text, fields = without_filters(query)
        search = Search(index, f"{fields} {filters}".strip())
        summary = _by_meaning(args, dataset, search, text, limit)
    else:
        search = Search(index, query, filters=filters)
        summary = _by_keyword(args, search, limit)
    for typed, numbers in search.people.items():
        label = f"{one_line(typed)} stands for" if typed in query else "Only mail of"
        whose = (
            some(index.people.addresses(numbers), 12) if len(numbers) == 1 else index.people.listed(numbers)
        )
        summary += f"\n{label} {one_line(whose, 1000)}"
    print_note(summary, args.csv)


def _by_keyword(args: argparse.Namespace, search: Search, limit: int | None) -> str:
    if args.count:
        print_counts(search, args.count, limit, args.csv)
        return _found(search, search.count())
    order = args.order if args.order in ("oldest", "newest") else "best" if search.has_words else "oldest"
    page = search.page(order, limit)
    print_hits((search.hits(page.rows[part]) for part in _parts(len(page.rows))), args.full, args.csv)
    more = f" These are the {order} {len(page.rows):,}; --limit 0 prints all."
    return _found(search, page.total) + more * (len(page.rows) < page.total)


def _by_meaning(
    args: argparse.Namespace, dataset: Dataset, among: Search, text: str, limit: int | None
) -> str:
    from tag_case.results.meaning import near_message, near_words
    from tag_core.search.meaning import nearest_hits

    if args.like and text:
        raise TagError("give either words or a message, not both")
    if args.meaning and not text:
        raise TagError("--meaning needs the words to search for")
    found = (
        near_words(dataset, among, text)
        if text
        else near_message(dataset, among, among.index.find(args.like))
    )
    shown = len(found.rows[:limit])
    print_hits((nearest_hits(among, found, part) for part in _parts(shown)), args.full, args.csv)
    return f"The nearest {shown:,} of {counted(len(found.rows), 'distinct text')} in scope or attached."


def _found(search: Search, total: int) -> str:
    asked = f"\nQuery: {one_line(search.query, 1000)}" if search.query else ""
    return f"{asked}\nFound {counted(total, 'message')} among {len(search.index):,}.".lstrip()


def _parts(count: int) -> Iterator[slice]:
    return (slice(start, min(start + _AT_A_TIME, count)) for start in range(0, count, _AT_A_TIME))


def _person(index: MailIndex, typed: str) -> str:
    """Unlike `person:`, which takes everyone who fits a name, --person wants one."""
    if (number := index.people.find(typed)) is None:
        raise TagError(f"{typed[:80]!r} is nobody's name, and no address in the mail")
    return term("person", index.people.table["person"][number].as_py())


def _dates(since: str | None, until: str | None) -> list[str]:
    ends = []
    for option, typed in (("--since", since), ("--until", until)):
        try:
            ends += [] if typed is None else [covered(typed)]
        except ValueError as error:
            raise TagError(f"{option} {error}") from None
    if len(ends) == 2 and ends[0][0] > ends[1][1]:
        raise TagError(f"--since {since} is after --until {until}")
    return [term("date", f"{since or ''}..{until or ''}")] if ends else []
