"""`tag init`: the arguments that make, join or change a case."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("case", type=Path, metavar="CASE", help="the case folder")
    add(
        "--source",
        action="append",
        default=[],
        metavar="PATH_OR_URL",
        help="mail, reports or an edge table: a file, a folder or URL#sha256=HASH; may be repeated",
    )
    add("--labels", type=Path, metavar="FILE", help="a CSV of person and label (1 subject, 0 cleared)")
    add("--domain", action="append", help="keep only people of this domain; may be repeated")
    add("--two-way", action="store_true", default=None, help="keep only people who both send and receive")
    add("--since", metavar="YYYY-MM-DD", help="the first day to keep")
    add("--until", metavar="YYYY-MM-DD", help="the last day to keep")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a value of params.yaml, such as calibrate.epsilon_fp=0.01; may be repeated",
    )


def run(args: argparse.Namespace) -> None:
    from tag_case.runtime.approval import approve, is_approved
    from tag_case.setup.case_folder import check_folder, check_labels, write_case
    from tag_case.setup.case_params import CaseParams

    case = args.case.expanduser().resolve()
    check_folder(case)
    params = CaseParams(case)
    params.add_sources(args.source)
    scope = {"domains": args.domain, "two_way": args.two_way, "since": args.since, "until": args.until}
    params.narrow({key: value for key, value in scope.items() if value is not None})
    assigned = [params.assign(assignment) for assignment in args.set]
    settings = params.checked()
    if args.labels:
        check_labels(case, args.labels)
    write_case(case, params.text(), settings, args.labels)
    if "scheduler" in assigned:
        approve(case, settings.scheduler)
    elif settings.scheduler and not is_approved(case, settings.scheduler):
        params.notices.append("params.yaml names a scheduler, which gets no mail until you --set it.")
    print(*params.notices, f"The case is ready. Next: cd {args.case} && dvc repro", sep="\n")
