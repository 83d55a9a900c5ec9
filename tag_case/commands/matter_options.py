"""What the commands that work on one matter share."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tag_case.runtime.no_pandas import without_pandas
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError

if TYPE_CHECKING:
    from tag_core.review.review import Review


def add_matter(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--matter", metavar="NAME", help="needed only where there are several")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--full", action="store_true", help="print each message whole")
    parser.add_argument("--csv", action="store_true", help="print a table, and nothing else")


@contextmanager
def reviewing(args: argparse.Namespace) -> Iterator[Review]:
    with without_pandas():
        from tag_case.results.matters import matters_of, open_review

        dataset = Dataset(args.dataset)
        if args.matter is None and len(names := matters_of(dataset).names()) != 1:
            several = f"choose a matter with --matter: {', '.join(names)}"
            raise TagError(several if names else "there is no matter yet: start one with `tag matter add`")
        yield open_review(dataset, names[0] if args.matter is None else args.matter)
