"""`tag next`: the unread messages that are likeliest to matter."""

import argparse

from tag_case.commands.matter_options import add_matter, add_output, reviewing
from tag_core.base.errors import TagError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_matter(parser)
    parser.add_argument("--limit", type=int, default=10, help="how many to print (default: 10; 0 for all)")
    parser.add_argument("--sample", action="store_true", help="the unread part of the samples instead")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    if args.limit < 0:
        raise TagError("--limit takes a count, or 0 for all")
    with reviewing(args) as review:
        from tag_case.results.matter_output import print_messages, progress_line
        from tag_case.results.search_output import print_note
        from tag_core.review.sampling import unread_in_samples

        notes = [progress_line(review)]
        if args.sample:
            rows = (waiting := unread_in_samples(review))[: args.limit or None]
            print_messages(review, rows, [[] for _ in rows], args.full, args.csv)
            notes.append(f"Still unread in the samples: {len(waiting):,}.")
        else:
            offers = review.next(args.limit or None)
            print_messages(review, [o.row for o in offers], [o.why for o in offers], args.full, args.csv)
            notes += review.caveats() if offers else ["Nothing is left to read."]
        print_note("\n".join(notes), args.csv)
