"""`tag label`: record a decision, which guides the next ranking."""

import argparse
from pathlib import Path

from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("person", help="any of their addresses")
    parser.add_argument("decision", choices=["subject", "cleared"], type=str.lower)
    parser.add_argument("--reason", default="", help="kept with the decision")


def run(args: argparse.Namespace) -> None:
    from tag_case.runtime.params import param
    from tag_core.base.store import read_table
    from tag_core.rank.decisions import append_decision
    from tag_core.rank.labels import Label, read_labels, resolve_labels

    labels, decisions = (param(Path, "datasets", args.dataset, file) for file in ("labels", "decisions"))
    people = read_table(Dataset(args.dataset).data("graph/people.parquet"))
    decision = Label(args.person, args.decision == "subject", 1, "this command")
    if resolve_labels([decision], people).absent:
        raise TagError(f"{args.person} is not in the graph: people.csv lists everyone's addresses")
    resolve_labels([*read_labels(labels), decision], people)  # a conflict is refused before it is recorded
    append_decision(decisions, args.person, decision.subject, args.reason)
    print(f"Recorded in {decisions}. Run `dvc repro` to rank again.")
