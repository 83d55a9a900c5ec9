"""`tag explain`: print anyone's dossier."""

import argparse

from tag_core.base.errors import TagError

SHOWN = 1200  # characters of each exhibit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("person", nargs="+", metavar="PERSON", help="any of their addresses, or their name")
    parser.add_argument("--full", action="store_true", help="print each exhibit whole, with its quoted text")


def run(args: argparse.Namespace) -> None:
    from tag_case.results.findings import commands, load_mail
    from tag_case.results.live_ranking import LiveRanking
    from tag_case.runtime.workspace import Dataset
    from tag_core.report.dossier.dossier import dossier_of
    from tag_core.report.rendering import render, show

    dataset, typed = Dataset(args.dataset), " ".join(args.person)
    mail = load_mail(dataset)
    if (number := mail.index.people.find(typed)) is None:
        raise TagError(f"nobody in the mail has the name or address {typed[:80]!r}")
    ranking = LiveRanking(dataset, mail)
    ranking.score_mail()
    findings = ranking.now()
    values = {"findings": findings, "command": commands(dataset)}
    show(
        render(
            "dossier.txt", dossier=dossier_of(findings, number), most=None if args.full else SHOWN, **values
        )
    )
