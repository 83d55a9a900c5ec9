"""`tag export`: write a matter's relevant mail, and the record of its review, to a new folder."""

import argparse
from pathlib import Path

from tag_case.commands.matter_options import add_matter, reviewing
from tag_case.runtime.workspace import Dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_matter(parser)
    # Made absolute here, since the command then moves to the case's root.
    parser.add_argument(
        "folder", metavar="FOLDER", type=lambda typed: Path(typed).absolute(), help="a new folder"
    )


def run(args: argparse.Namespace) -> None:
    with reviewing(args) as review:
        from tag_case.results.matters import export_matter
        from tag_core.report.rendering import show

        show(export_matter(Dataset(args.dataset), review, args.folder).summary)
