"""The search that the arguments of `tag search` ask for."""

import argparse
import sys
from collections.abc import Iterator

from tag_case.results.matters import matters_of
from tag_case.results.search_output import print_counts, print_hits, print_message, print_note
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.base.wording import counted, one_line, some
from tag_core.search.arguments import from_arguments, without_filters
from tag_core.search.index import MailIndex
from tag_core.search.query import term
from tag_core.search.ranges import covered
from tag_core.search.search import Order, Search

DEFAULT_LIMIT = 20
_AT_A_TIME = 500  # messages in memory, however many are printed


def print_search(args: argparse.Namespace) -> None:
    dataset = Dataset(args.dataset)
    index = MailIndex(dataset.data("index"))
    if args.show:
        print_message(index, index.find(args.show), args.full, args.csv)
        return
    query = from_arguments(args.words, lambda name: len(index.people.matching(name)) > 0)
    text, query = without_filters(query) if args.meaning or args.like else ("", query)
    filters = " ".join([*(_person(index, typed) for typed in args.person), *_dates(args.since, args.until)])
    search = Search(index, query, matters_of(dataset).marked, filters=filters)
    limit = (DEFAULT_LIMIT if args.limit is None and args.count != "month" else args.limit) or None
    if args.meaning or args.like:
        summary = _by_meaning(args, dataset, search, text, limit)
    else:
        summary = _by_keyword(args, dataset, search, limit)
    print_note("\n".join([summary, *_people_meant(search)]), args.csv)


def _by_keyword(args: argparse.Namespace, dataset: Dataset, search: Search, limit: int | None) -> str:
    order: Order = args.order or "best"
    if order == "best" and not search.has_words:
        order = "oldest"
    page = search.page(order, 1 if args.count else limit)
    _log(dataset, search.whole_query, page.total)
    summary = f"Query: {one_line(search.whole_query, 1000)}\n" * bool(search.query)
    summary += f"Found {counted(page.total, 'message')} among {len(search.index):,}."
    if args.count:
        print_counts(search, args.count, limit, args.csv)
        return summary
    print_hits((search.hits(page.rows[part]) for part in _parts(len(page.rows))), args.full, args.csv)
    if len(page.rows) < page.total:
        summary += f" These are the {order} {len(page.rows):,}; --limit 0 prints all."
    return summary


def _by_meaning(
    args: argparse.Namespace, dataset: Dataset, among: Search, text: str, limit: int | None
) -> str:
    from tag_case.results.meaning import near_message, near_words
    from tag_core.search.meaning import nearest_hits

    if args.like and text:
        raise TagError("give either words or a message, not both")
    if args.like:
        row = among.index.find(args.like)
        found, asked = near_message(dataset, among, row), f"--like {among.index.facts['message'][row]}"
    elif text:
        found, asked = near_words(dataset, among, text), f"--meaning {term('', text)}"
    else:
        raise TagError("--meaning needs the words to search for")
    shown = len(found.rows[:limit])
    _log(dataset, f"{among.whole_query} {asked}".strip(), shown)
    print_hits((nearest_hits(among, found, part) for part in _parts(shown)), args.full, args.csv)
    return f"The nearest {shown:,} of {counted(len(found.rows), 'distinct text')} in scope or attached."


def _log(dataset: Dataset, query: str, found: int) -> None:
    """Someone who may only read the case can still search it."""
    try:
        matters_of(dataset).log_query(query or "*", found)
    except (TagError, OSError) as error:
        print(one_line(f"This search is not in the log: {error}"), file=sys.stderr)


def _people_meant(search: Search) -> Iterator[str]:
    people = search.index.people
    for typed, numbers in search.people.items():
        label = f"{typed} stands for" if typed in search.query else "Only mail of"
        whose = some(people.addresses(numbers), 12) if len(numbers) == 1 else people.listed(numbers)
        if not (typed == whose and typed in search.query):
            yield one_line(f"{label} {whose}", 1000)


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
