"""Standing between a source and the stage that reads it.

If `read` depended on the source itself, DVC would delete the mail already read as soon as the source was
unplugged, and then fail. So `read` depends on a small record, which the stage `scan` writes.
"""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tag_case.runtime.earlier import restore_output
from tag_case.runtime.inputs import InputChanged
from tag_case.runtime.params import param
from tag_case.runtime.records import last_runs, recorded_params
from tag_case.runtime.workspace import SCANS, Dataset
from tag_case.sources.survey import Survey
from tag_case.sources.watching import scan_again, show_to_dvc
from tag_core.base.errors import TagError
from tag_core.base.settings import Settings
from tag_core.base.store import is_outdated, read_json, remove, write_json
from tag_core.parse.settings import ParseSettings, Source
from tag_core.read.schema import COPIES_FILE, RECORD_FILE
from tag_core.read.walk import source_name

_SECTIONS = [key for key, value in ParseSettings() if isinstance(value, Settings)]


@dataclass(frozen=True)
class Scan:
    name: str

    @property
    def source(self) -> Path:
        return Path(param(Source, "sources", self.name).path)

    @property
    def dataset(self) -> Dataset:
        return Dataset(param(Source, "sources", self.name).dataset)

    @property
    def read_mail(self) -> Path:
        return self.dataset.source(self.name)

    def file(self, kind: str) -> Path:
        return SCANS / f"{self.name}.{kind}"

    def run(self, dvc_may_look: bool = True) -> bool:
        """Returns whether the source is there."""
        remove(self.file("held"))
        survey = Survey.of(self.source)
        if survey.present:
            record = {"name": source_name(self.source), "sha256": survey.sha256(self.name)}
            if Survey.of(self.source) != survey:
                raise InputChanged(self.source)
        else:
            record = {"held": Survey.of(self._hold_read_mail()).sha256(f"{self.name}.held")}
        write_json(self.file("json"), record)
        show_to_dvc(self.name, self.source, survey.suits_dvc and dvc_may_look)
        return survey.present

    def hand_over_held_mail(self) -> bool:
        """For `read`, whose outputs DVC has deleted. Returns false if there is a source to read instead."""
        if not self.file("json").exists() or "held" not in read_json(self.file("json")):
            return False
        remove(self.read_mail)
        self.read_mail.parent.mkdir(parents=True, exist_ok=True)
        shutil.copytree(self.file("held"), self.read_mail, copy_function=_second_name)
        return True

    def recorded_sha256(self) -> str | None:
        return read_json(self.file("json")).get("sha256") if self.file("json").exists() else None

    def is_current(self, survey: Survey) -> bool:
        return survey.present and survey.sha256(self.name) == self.recorded_sha256()

    def require_unchanged(self) -> None:
        """For `read`: the source must still be what the record says."""
        if self.file("json").exists() and not self.is_current(Survey.of(self.source)):
            scan_again(self.name)
            raise InputChanged(self.source)

    def _hold_read_mail(self) -> Path:
        """Give the files that were read a second name, which DVC does not delete."""
        if not (self.read_mail / RECORD_FILE).exists():  # that file is written last
            restore_output(self.read_mail)
        absent = f"the source {self.source} is missing or empty"
        if not (self.read_mail / RECORD_FILE).exists():
            raise TagError(f"{absent}: plug it in, or give its place with `tag init . --source PATH`")
        if is_outdated(self.read_mail / COPIES_FILE):
            raise TagError(f"{absent}, and an older TAG read it: plug it in, or run `tag init .`")
        before = recorded_params(last_runs().get(f"read@{self.name}", {})).get("parse")
        if _differ(before or {}, param(dict[str, Any], "parse")):
            raise TagError(
                f"{absent}, so the new `parse` settings cannot be applied: plug it in, or undo them"
            )
        return shutil.copytree(self.read_mail, self.file("held"), copy_function=_second_name)


def _second_name(file: str, name: str) -> None:
    try:
        os.link(os.path.realpath(file), name)
    except OSError:  # the disk has no hard links
        shutil.copy2(file, name)


def _differ(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """A setting that only one of them has came or went with an upgrade, and does not count."""
    return any(
        _differ(old[key], new[key]) if key in _SECTIONS else old[key] != new[key]
        for key in old.keys() & new.keys()
    )
