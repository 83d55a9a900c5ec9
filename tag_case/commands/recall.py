"""`tag recall`: how much of a matter's mail is certain enough to have been found."""

import argparse

from tag_case.commands.matter_options import add_matter, reviewing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_matter(parser)


def run(args: argparse.Namespace) -> None:
    with reviewing(args) as review:
        from tag_case.results.matter_output import forecast_lines
        from tag_core.review.recall import TARGET, certify

        print((recall := certify(review)).statement)
        if recall.sample_unread:
            print("`tag next --sample` lists the unread part of the samples.")
        elif recall.at_most_left is None and recall.unread:
            print(f"{forecast_lines(review)}\nDraw a sample with `tag sample --size N`.")
        elif (recall.at_least or 0) < TARGET and recall.unread:
            print(
                "To raise the figure, read on or draw more. `tag sample` says what each size could certify."
            )
