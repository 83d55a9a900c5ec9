"""`tag search`: find messages by keyword, by meaning or by likeness."""

import argparse
from contextlib import nullcontext

from tag_case.runtime.no_pandas import without_pandas
from tag_core.base.errors import TagError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        'A query takes AND, OR, NOT, (brackets), "a phrase", prefix* and a NEAR/5 b; the fields from:, to:, '
        "person:, domain:, date:, subject:, own:, quoted:, attachment: and filename:; and the filters "
        "is:bulk, has:attachment, is:outbound, is:private and is:marked. "
        "Example: tag search 'hedg* from:ann NOT is:bulk'"
    )
    parser.add_argument("words", nargs="*", metavar="QUERY", help="whole words, which must all occur")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--meaning", action="store_true", help="find what is nearest in meaning to the words")
    how.add_argument("--like", metavar="MESSAGE", help="find more like this message (its id or source path)")
    how.add_argument("--show", metavar="MESSAGE", help="print this message, its attachments and its thread")
    parser.add_argument(
        "--person", action="append", default=[], help="only mail that they wrote or received; may be repeated"
    )
    parser.add_argument("--since", metavar="DAY", help="the first day, as 2024-01-31, in UTC")
    parser.add_argument("--until", metavar="DAY", help="the last day")
    parser.add_argument(
        "--order", choices=["best", "oldest", "newest"], help="which come first (default: best)"
    )
    parser.add_argument(
        "--count", choices=["person", "sender", "domain", "month"], help="count the matches by this instead"
    )
    parser.add_argument("--limit", type=int, help="how many to print (default: 20; 0 for all)")
    parser.add_argument(
        "--full", action="store_true", help="print each message whole; with --show, its headers and files too"
    )
    parser.add_argument("--csv", action="store_true", help="print a table, and nothing else")


def run(args: argparse.Namespace) -> None:
    _check(args)
    with nullcontext() if args.meaning or args.like else without_pandas():
        from tag_case.results.searching import print_search

        print_search(args)


def _check(args: argparse.Namespace) -> None:
    has_words = any(word.strip() for word in args.words)
    if args.limit is not None and args.limit < 0:
        raise TagError("--limit takes a count, or 0 for all")
    if has_words and args.show:
        raise TagError("give either words or a message, not both")
    if (args.order or args.count) and (args.meaning or args.like or args.show):
        raise TagError("--order and --count go with a search by keyword")
    if not (
        has_words
        or args.meaning
        or args.like
        or args.show
        or args.person
        or args.since
        or args.until
        or args.count
    ):
        raise TagError("give words to search for, or --person, --since, --until, --like or --show")
