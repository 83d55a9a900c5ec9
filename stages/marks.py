"""Copy the matters for the report, so that marking can go on while the report is written."""

import shutil

from tag_case.runtime.workspace import MATTERS, Dataset


def main(name: str) -> None:
    shutil.copytree(MATTERS / name, Dataset(name).data("matters"), ignore=shutil.ignore_patterns("*.partial"))
