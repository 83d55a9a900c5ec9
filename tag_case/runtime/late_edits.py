"""Catching an edit that came just after a stage ended, and before DVC had hashed the stage's inputs.

No code of TAG runs in that moment. So each stage leaves a receipt of the settings and the user's files that
it saw, and the next stage compares the receipt with what DVC recorded.
"""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

import yaml

from tag_case.runtime.declared import Declared
from tag_case.runtime.inputs import files_of
from tag_case.runtime.params import load_params, load_yaml
from tag_case.runtime.records import (
    Record,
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


def edited_since(*stages: str) -> set[Path]:
    """The user's files that are no longer as these stages last saw them."""
    records = last_runs()
    recorded = (pair for stage in stages for pair in hashes(records.get(stage, {}), "deps").items())
    files = [(Path(path), md5) for path, md5 in recorded if Path(path).parts[0] not in _NOT_THE_USERS]
    return {path for path, md5 in files if _dvc_hash(path) != md5}


def leave_receipt(stage: str, inputs: dict[str, Any]) -> None:
    receipt = {"stage": stage, "inputs": inputs, "ended": time.time(), "run": os.getppid()}
    write_bytes(_RECEIPT, yaml.safe_dump(receipt).encode())


def undo_false_record() -> None:
    """If DVC recorded the stage before this one with inputs that it never saw, make DVC run it again."""
    try:
        receipt = load_yaml(_RECEIPT)
        stage = receipt["stage"]
        edited = seen(Declared.of(stage, load_params())) != receipt["inputs"]
    except (TagError, LookupError, TypeError):  # there is no receipt, or the stage is gone
        return
    is_false = edited and (last := last_runs().get(stage)) and last in _drop_false_runs(last, receipt)
    if is_false:
        drop_last_runs([stage])
    _RECEIPT.unlink(missing_ok=True)
    if is_false:
        words = f"{stage} ended just before its input was edited: run `dvc repro` again to apply that edit"
        if receipt["run"] != os.getppid():  # this run began after the edit, and has skipped the stage
            raise TagError(words)
        print(f"{words}.", flush=True)


def _drop_false_runs(last: Record, receipt: dict[str, Any]) -> list[Record]:
    """Take them out of the run cache, and return them."""
    saw, dropped = receipt["inputs"], []
    with dvc_repository() as repo:
        for file, record in run_cache(repo, receipt["ended"] - _CLOCK_SLACK):
            agrees = recorded_params(record) == saw["params"]
            agrees &= saw["files"].items() <= hashes(record, "deps").items()
            if record.get("cmd") == last["cmd"] and not agrees:
                drop_cached_run(file)
                dropped.append(record)
    return dropped


def _dvc_hash(dep: Path) -> str:
    def md5(content: bytes) -> str:
        return hashlib.md5(content, usedforsecurity=False).hexdigest()

    try:
        found = {file.relative_to(dep).as_posix(): md5(file.read_bytes()) for file in files_of(dep)}
    except FileNotFoundError:
        return ""
    listing = [{"md5": found[name], "relpath": name} for name in sorted(found)]
    return f"{md5(json.dumps(listing).encode())}.dir" if dep.is_dir() else found["."]
