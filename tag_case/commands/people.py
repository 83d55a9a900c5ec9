"""`tag people`: the ranking, best lead first."""

import argparse

from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError

SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=int, help=f"how many to print (default: {SHOWN}, or all with --csv; 0 for all)"
    )
    parser.add_argument("--matter", metavar="NAME", help="rank people by their part in this matter instead")
    parser.add_argument("--csv", action="store_true", help="print the rows of people.csv, and nothing else")


def run(args: argparse.Namespace) -> None:
    from tag_case.results.people import people_now
    from tag_case.results.people_output import print_people
    from tag_case.results.search_output import print_note

    if args.limit is not None and args.limit < 0:
        raise TagError("--limit must be 0 or more")
    limit = SHOWN if args.limit is None and not args.csv else args.limit or None
    if args.matter is not None:
        from tag_case.results.matter_people import print_matter_people

        print_matter_people(Dataset(args.dataset), args.matter, limit, args.csv)
        return
    people, judgement = people_now(Dataset(args.dataset))
    print_people(people[:limit], args.csv)
    if limit and limit < len(people) and not args.csv:
        print_note(f"These are the first {limit:,} of {len(people):,}. --limit shows more.", args.csv)
    print_note("\n".join(judgement.summary), args.csv)
