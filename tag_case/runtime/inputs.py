"""Noticing that a stage's inputs changed while it ran.

DVC hashes the inputs after the stage has ended, so it would record an edit as applied that never was.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tag_case.runtime.declared import Declared
from tag_case.runtime.params import load_yaml, pin_params
from tag_case.runtime.workspace import PARAMS, SHARING_GUARDS
from tag_core.base.errors import TagError
from tag_core.base.store import remove, write_bytes

_CLAIMS = Path(".dvc", "tmp", "rwlock")  # the paths of the stages that DVC is running


class InputChanged(TagError):
    def __init__(self, what: object) -> None:
        super().__init__(
            f"{what} changed during this stage, so its result is not kept: run `dvc repro` again"
        )


class Inputs:
    """A stage's declared files and settings, as they were when it started."""

    def __init__(self, stage: str) -> None:
        self.declared = _declared(stage, pin_params())
        # DVC chose the stage's files from params.yaml when the run began, which may be long ago.
        paths = {os.path.abspath(path) for path in (*self.declared.deps, *self.declared.outs)}  # noqa: PTH100
        if (claimed := _claimed()) and not paths <= claimed:
            raise InputChanged(PARAMS)
        self._guards = [
            Path(path) for path in claimed | paths if Path(path).parent.match(str(SHARING_GUARDS))
        ]
        self._stamps = {dep: _stamps(dep) for dep in self.declared.deps}

    def changed_file(self) -> Path | None:
        return next((dep for dep, stamps in self._stamps.items() if _stamps(dep) != stamps), None)

    def require_same_settings(self) -> None:
        if _declared(self.declared.stage, load_yaml(PARAMS)) != self.declared:
            raise InputChanged(PARAMS)

    def write_guards(self) -> None:
        """The outputs that a case has while it shares its text, and that no stage knows of."""
        for guard in self._guards:
            write_bytes(guard, b"\n")

    def discard_outputs(self) -> None:
        for path in set(self.declared.outs) - set(self.declared.kept_outs):
            remove(path)


def files_of(dep: Path) -> Iterator[Path]:
    """The files that DVC hashes for this dependency."""
    if not dep.is_dir():
        yield dep
    for folder, folders, files in os.walk(dep):
        folders[:] = set(folders) - {"__pycache__"}
        yield from (Path(folder, file) for file in files)


def _declared(stage: str, params: Any) -> Declared:
    try:
        return Declared.of(stage, params)
    except (LookupError, TypeError):
        raise InputChanged(PARAMS) from None


def _stamps(dep: Path) -> dict[Path, tuple[int, int, int]]:
    """They differ after any edit, even one that was undone."""
    stamps = {}
    for file in files_of(dep):
        with suppress(FileNotFoundError):
            status = file.stat()
            stamps[file] = status.st_ino, status.st_mtime_ns, status.st_size
    return stamps


def _claimed() -> set[str]:
    try:
        claims = json.loads(_CLAIMS.read_bytes())
    except (OSError, ValueError):  # another DVC command is rewriting it
        return set()
    return {path for paths in claims.values() for path in paths}
