"""`tag sample`: draw unread messages at random, so that `tag recall` can give a figure."""

import argparse

from tag_case.commands.matter_options import add_matter, add_output, reviewing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_matter(parser)
    parser.add_argument("--size", type=int, metavar="N", help="without it, say what each size could certify")
    parser.add_argument(
        "--dry-run", action="store_true", help="say what this size could certify, and draw nothing"
    )
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    with reviewing(args) as review:
        from tag_case.results.matter_output import forecast_lines, print_messages, progress_line
        from tag_case.results.search_output import print_note
        from tag_core.base.wording import counted
        from tag_core.review.sampling import check_size, draw_sample

        if args.size is not None:
            check_size(args.size)
        outlook = forecast_lines(review, args.size and [args.size])
        if args.size is None or args.dry_run:
            print_note(f"{progress_line(review)}\n{outlook}\nNothing was drawn.", args.csv)
            return
        rows = draw_sample(review, args.size)
        print_messages(review, rows, [[] for _ in rows], args.full, args.csv)
        print_note(
            f"Drew {counted(len(rows), 'message')}. Mark each, in this order, and then run `tag recall`. "
            f"`tag next --sample` lists those that are still unread.\n{outlook}",
            args.csv,
        )
