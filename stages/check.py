"""Refuse a bad params.yaml before any long stage starts, and clear away what it no longer allows."""

from pathlib import Path

from tag_case.runtime.params import param, require_current_format
from tag_case.runtime.workspace import DOWNLOADS, SAMPLES, case_folder
from tag_case.setup.purging import purge_removed_sources
from tag_case.setup.schema import Params
from tag_case.setup.sharing import stop_sharing_text
from tag_core.base.store import write_bytes


def main() -> None:
    require_current_format()
    settings = param(Params)
    if not settings.share_text:
        stop_sharing_text()
    if case_folder() == Path.cwd():  # an experiment's copy shares the case's cache, and must leave it alone
        purge_removed_sources(settings)
    for folder in (DOWNLOADS, SAMPLES):  # through these files, the stages that follow depend on this one
        write_bytes(folder / "README", b"Sources that the pipeline fetches or makes are kept here.\n")
