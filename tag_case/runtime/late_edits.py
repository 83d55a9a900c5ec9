"""Catching an edit that came just after a stage ended, and before DVC had hashed the stage's inputs.

No code of TAG runs in that moment. So each stage leaves a receipt of the settings and the user's files that
it saw, and the next stage compares the receipt with what DVC recorded.
"""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from tag_case.runtime.declared import Declared
from tag_case.runtime.inputs import files_of
from tag_case.runtime.params import load_params, load_yaml
from tag_case.runtime.records import (
    drop_cached_run,
    drop_last_runs,
    dvc_repository,
    hashes,
    last_runs,
    recorded_params,
    run_cache,
)
from tag_core.base.errors import TagError
from tag_core.base.store import write_bytes

_RECEIPT = Path(".dvc", "tmp", "tag-receipt.yaml")
_NOT_THE_USERS = ("data", "reports", "metrics", "stages", "tag_case", "tag_core")
_CLOCK_SLACK = 0.05  # file times come from a coarser clock


def seen(declared: Declared) -> dict[str, Any]:
    """The settings, and DVC's hashes of the user's files."""
    files = (dep for dep in declared.deps if dep.parts[0] not in _NOT_THE_USERS)
    return {"params": declared.params, "files": {dep.as_posix(): _dvc_hash(dep) for dep in files}}


def leave_receipt(stage: str, inputs: dict[str, Any]) -> None:
    write_bytes(_RECEIPT, yaml.safe_dump({"stage": stage, "ended": time.time(), "inputs": inputs}).encode())


def undo_false_record() -> None:
    """If DVC recorded the stage before this one with inputs that it never saw, make DVC run it again."""
    stage, saw = "", None
    with suppress(TagError, LookupError, TypeError):  # there is no receipt, or the stage is gone
        receipt = load_yaml(_RECEIPT)
        if seen(Declared.of(receipt["stage"], load_params())) != receipt["inputs"]:
            stage, saw = receipt["stage"], receipt["inputs"]
    last, is_false = last_runs().get(stage) if saw else None, False
    if saw and last:
        with dvc_repository() as repo:
            for file, record in run_cache(repo, receipt["ended"] - _CLOCK_SLACK):
                agrees = recorded_params(record) == saw["params"]
                agrees &= saw["files"].items() <= hashes(record, "deps").items()
                if record.get("cmd") == last["cmd"] and not agrees:
                    drop_cached_run(file)
                    is_false |= record == last
    if is_false:
        drop_last_runs([stage])
    _RECEIPT.unlink(missing_ok=True)
    if is_false:
        raise TagError(f"an input of {stage} changed just as that stage ended: run `dvc repro` again")


def _dvc_hash(dep: Path) -> str:
    def md5(content: bytes) -> str:
        return hashlib.md5(content, usedforsecurity=False).hexdigest()

    try:
        found = {file.relative_to(dep).as_posix(): md5(file.read_bytes()) for file in files_of(dep)}
    except FileNotFoundError:
        return ""
    listing = [{"md5": found[name], "relpath": name} for name in sorted(found)]
    return f"{md5(json.dumps(listing).encode())}.dir" if dep.is_dir() else found["."]
