"""What a query costs in an open index, and as a whole command."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.search.clock import cpu_seconds, print_row
from benchmarks.timed import run
from tag_core.search.index import MailIndex
from tag_core.search.search import Search

QUERIES = ["raptor", "LJM OR raptor", "gas price", "the", '"off the books"', '"of the"', "hedg*", "*aptor*"]
QUERIES += ["gas NEAR/5 price", "from:kaminski date:2001", "is:outbound is:private"]


def first_page(index: MailIndex, query: str) -> Search:
    """The number of matches, and the best twenty with their snippets."""
    search = Search(index, query)
    search.hits(search.page().rows)
    return search


def _with_counts(index: MailIndex, query: str) -> None:
    search = first_page(index, query)
    for count in (search.by_month, search.by_filter, search.by_person):
        count()


def time_queries(case: Path, queries: Sequence[str]) -> None:
    index = MailIndex(case / "data/case/index")
    print(f"{len(index):,} messages\n\n| Query | Matches | First page, ms | With counts, ms | Command, ms |")
    print("|---|---|---|---|---|")
    for query in queries or QUERIES:
        count = first_page(index, query).count()
        works: list[partial] = [partial(first_page, index, query), partial(_with_counts, index, query)]
        works.append(partial(run, case, "tag", "search", *query.split()))
        print_row(f"`{query}`", count, *(cpu_seconds(work, 3) for work in works))
