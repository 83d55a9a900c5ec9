"""`tag init`: the arguments that make, join or change a case."""

import argparse
import shlex
from pathlib import Path

from tag_case.runtime.running import printable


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
    add(
        "--labels",
        type=Path,
        metavar="FILE",
        help="a CSV or workbook of person and label (1 subject, 0 cleared)",
    )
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
    from tag_case.migrations.stored import migrate_stored
    from tag_case.setup.case_folder import check_folder, check_labels, record_approvals, write_case
    from tag_case.setup.case_params import CaseParams
    from tag_case.setup.case_sources import CaseSources

    case = args.case.expanduser().resolve()
    check_folder(case)
    params = CaseParams(case)
    sources = CaseSources(case, params.tree)
    sources.add(args.source)
    scope = {"domains": args.domain, "two_way": args.two_way, "since": args.since, "until": args.until}
    params.narrow({key: value for key, value in scope.items() if value is not None})
    typed = {key for assignment in args.set for key in params.assign(assignment)}
    sources.withhold_queries()
    settings = params.checked()
    if args.labels:
        check_labels(case, args.labels)
    write_case(case, params, sources.whole_urls, args.labels)
    notices = [*sources.notices, *record_approvals(case, settings, typed), *migrate_stored(case, settings)]
    done = f"upgraded to format {settings.format}" if params.is_upgraded else "ready"
    enter = "" if case == Path.cwd() else f"cd {shlex.quote(str(args.case))} && "
    print(*map(printable, [*notices, f"The case is {done}. Next: {enter}dvc repro"]), sep="\n")
