"""`tag purge`: remove what earlier runs left of mail that has since been deleted from a source."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> None:
    from tag_case.runtime.params import param
    from tag_case.runtime.records import dvc_repository
    from tag_case.setup.memories import forget_vectors
    from tag_case.setup.purging import purge_history
    from tag_case.sources.scan import Scan
    from tag_case.sources.survey import Survey
    from tag_core.base.errors import TagError

    with dvc_repository() as repo:
        stale = any(not stage.startswith("scan@") for stage in repo.status())
    for scan in map(Scan, param(dict[str, object], "sources")):
        stale = stale or ((survey := Survey.of(scan.source)).present and not scan.is_current(survey))
    if stale:
        raise TagError("the case's results are not up to date, so they may hold that mail: run `dvc repro`")
    purge_history([])
    forget_vectors()
    print("The case now holds only what its last run made. Earlier runs can no longer be restored.")
