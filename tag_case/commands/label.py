"""`tag label`: record a decision, which guides the next ranking."""

import argparse

from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.base.wording import one_line

DECISIONS = {"subject": True, "cleared": False, "withdrawn": None}
_RECORDED = {True: "is a subject", False: "is cleared by you", None: "has no label any more"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("person", help="their name, or any of their addresses")
    parser.add_argument(
        "decision", choices=list(DECISIONS), type=str.lower, help="withdrawn takes back an earlier decision"
    )
    parser.add_argument("--reason", default="", help="kept with the decision")
    parser.add_argument(
        "--independent",
        action="store_true",
        help="you learnt of this subject without TAG, so they test the ranking and do not guide it",
    )


def run(args: argparse.Namespace) -> None:
    from tag_case.results.casebook import decisions_file
    from tag_case.results.deciding import record_decision

    dataset, subject = Dataset(args.dataset), DECISIONS[args.decision]
    if args.independent and not subject:
        raise TagError(
            "--independent is for subjects: `tag draw` picks the cleared people who test the ranking"
        )
    recorded = record_decision(dataset, args.person, subject, args.reason, args.independent)
    print(f"Recorded in {decisions_file(dataset)}: {one_line(recorded.person)} {_RECORDED[subject]}.")
    print(
        *recorded.notes, "`tag people` shows the new ranking, and `dvc repro` updates the report.", sep="\n"
    )
