"""`tag matter`: start a matter, change one, or list them."""

import argparse
from dataclasses import replace
from typing import Any

from tag_case.runtime.no_pandas import without_pandas
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # With nargs="?", an option could not stand between these two.
    parser.add_argument("action", choices=["add", "edit", "list"], default="list").required = False
    parser.add_argument("name", metavar="NAME").required = False
    parser.add_argument("--about", metavar="TEXT", help="what it concerns, in words that its mail would use")
    parser.add_argument("--query", help="a search whose matches are read first")
    parser.add_argument(
        "--like",
        nargs="+",
        action="extend",
        default=[],
        metavar="MESSAGE",
        help="relevant messages to start from",
    )
    parser.add_argument("--since", metavar="DAY", help="the first day, as 2024-01-31, in UTC ('' for none)")
    parser.add_argument("--until", metavar="DAY", help="the last day")


def run(args: argparse.Namespace) -> None:
    if (args.action == "list") != (args.name is None):
        raise TagError("give `tag matter add NAME`, `tag matter edit NAME` or `tag matter list`")
    with without_pandas():
        _list(Dataset(args.dataset)) if args.action == "list" else _save(Dataset(args.dataset), args)


def _save(dataset: Dataset, args: argparse.Namespace) -> None:
    from tag_case.results.matters import matters_of, open_collection
    from tag_core.base.wording import counted
    from tag_core.report.rendering import Commands, show
    from tag_core.review.matters import Matter, day_of
    from tag_core.review.review import edit_matter, start_matter

    given: dict[str, Any] = {
        key: text.strip() for key in ("about", "query") if (text := vars(args)[key]) is not None
    }
    given |= {key: day_of(key, text) for key in ("since", "until") if (text := vars(args)[key]) is not None}
    matters, collection = matters_of(dataset), open_collection(dataset)
    if args.action == "add":
        review = start_matter(matters, collection, Matter(args.name, like=tuple(args.like), **given))
    else:
        old = matters.get(args.name)
        review = edit_matter(matters, collection, replace(old, like=(*old.like, *args.like), **given))
    matter = review.matter
    lines = [f"The matter {matter.name} covers {counted(int(review.within.sum()), 'message')}."]
    if matter.query:
        hits = collection.matches(matter.query, None).rows
        lines.append(f"Its query matches {int(review.within[hits].sum()):,} of them.")
    show(" ".join([*lines, f"Read on with: {Commands()('next', matter=matter.name)}"]))


def _list(dataset: Dataset) -> None:
    from tag_case.results.matter_output import progress_line
    from tag_case.results.matters import matters_of, open_collection, open_review
    from tag_core.base.wording import one_line
    from tag_core.report.rendering import show

    if not (names := matters_of(dataset).names()):
        show("There is no matter yet: start one with `tag matter add`.")
        return
    collection = open_collection(dataset)
    for name in names:
        review = open_review(dataset, name, collection)
        fields = {key: vars(review.matter)[key] for key in ("about", "query", "since", "until")}
        lines = [f"    {key}: {one_line(str(value))}" for key, value in fields.items() if value]
        show("\n".join([progress_line(review), *lines]))
