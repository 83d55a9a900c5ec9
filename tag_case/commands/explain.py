"""`tag explain`: print anyone's dossier."""

import argparse

from tag_core.base.errors import TagError

SHOWN = 1200  # characters of each exhibit
_READ = [
    "graph",
    *(f"{name}.parquet" for name in ("messages", "centrality", "brokers", "scores", "verdicts")),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("person", nargs="+", metavar="PERSON", help="any of their addresses, or their name")
    parser.add_argument("--full", action="store_true", help="print each exhibit whole, with its quoted text")


def run(args: argparse.Namespace) -> None:
    from tag_case.results.findings import commands, load_findings
    from tag_case.results.one_run import require_one_run
    from tag_case.runtime.workspace import Dataset
    from tag_core.report.dossier import dossiers
    from tag_core.report.rendering import render, show
    from tag_core.search.lookup import find_person

    dataset, typed = Dataset(args.dataset), " ".join(args.person)
    require_one_run(dataset, _READ)
    findings = load_findings(dataset)
    number = find_person(findings.people, typed)
    if number is None:
        raise TagError(f"{typed[:80]!r} is not in the mail, or is out of scope: try `tag search --person`")
    (dossier,) = dossiers(findings, [number])
    values = {"everyone": len(findings.network), "settings": findings.settings, "command": commands(dataset)}
    show(render("dossier.txt", dossier=dossier, most=None if args.full else SHOWN, **values))
