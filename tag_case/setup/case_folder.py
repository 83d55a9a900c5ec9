"""Writing a case folder: the pipeline, links to the installed code, the user's files, git and DVC."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import tag_case
import tag_core
from tag_case.runtime.workspace import DECISIONS, LABELS, LOCAL, MERGES, PARAMS, PIPELINE
from tag_case.setup.schema import Params
from tag_core.base.errors import TagError
from tag_core.base.store import replacing
from tag_core.graph.identity.rulings import COLUMNS as MERGE_COLUMNS
from tag_core.rank.decisions import start_decisions
from tag_core.rank.labels import read_labels

_CODE = {
    "stages": PIPELINE / "stages",
    "tag_core": Path(tag_core.__file__).resolve().parent,
    "tag_case": Path(tag_case.__file__).resolve().parent,
}
# Git sees only what is listed, so that mail dropped into the case is never committed by accident.
_TRACKED = [".dvc", ".dvcignore", ".gitignore", "dvc.yaml", "dvc.lock", "metrics"]
_GITIGNORE = "/*\n" + "".join(f"!/{name}\n" for name in [*_TRACKED, PARAMS, LABELS, DECISIONS, MERGES])


def check_folder(case: Path) -> None:
    """Refuse a folder in which a case would overwrite something else."""
    if case.exists() and not case.is_dir():
        raise TagError(f"{case} is a file, not a folder")
    taken = [name for name in _CODE if (case / name).exists() and not (case / name).is_symlink()]
    if not (case / PARAMS).exists():
        taken += [name for name in (*_TRACKED, ".git", "data", "reports") if (case / name).exists()]
    if taken:
        raise TagError(f"{case} is not a case and already holds {taken[0]}: choose another folder")
    if not shutil.which("git"):
        raise TagError("git is not installed, and a case needs it")


def check_labels(case: Path, labels: Path) -> None:
    read_labels(labels)
    own = case / LABELS
    if own.exists() and own.read_bytes() != labels.read_bytes() and read_labels(own):
        raise TagError(f"{own} already holds other labels: edit it, or delete it to start from {labels}")


def write_case(case: Path, params: str, settings: Params, labels: Path | None) -> None:
    _write(case / PARAMS, params.encode())
    pipeline = (PIPELINE / "dvc.yaml").read_bytes()
    _write(
        case / "dvc.yaml",
        pipeline.replace(b"push: false", b"push: true") if settings.share_text else pipeline,
    )
    for name, target in _CODE.items():
        (case / name).unlink(missing_ok=True)
        (case / name).symlink_to(target, target_is_directory=True)
    _write(case / LOCAL / "python", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'.encode())
    (case / LOCAL / "python").chmod(0o755)

    if labels:
        _write(case / LABELS, labels.read_bytes())
    start_decisions(case / DECISIONS)
    starters = {
        LABELS: b"person,label\n",
        MERGES: f"{','.join(MERGE_COLUMNS)}\n".encode(),
        ".gitignore": _GITIGNORE.encode(),
        **{name: (PIPELINE / name).read_bytes() for name in (".dvcignore", ".dvc/config", ".dvc/.gitignore")},
    }
    for name, content in starters.items():
        if not (case / name).exists():
            _write(case / name, content)
    if not (case / ".git").exists():
        _start_git(case)


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def _start_git(case: Path) -> None:
    """`dvc exp run` and `dvc metrics diff` need a first commit."""
    author = ["-c", "user.name=tag init", "-c", "user.email=tag@localhost", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "-A"], [*author, "commit", "-q", "-n", "-m", "Start the case"]):
        done = subprocess.run(["git", *command], cwd=case, capture_output=True, text=True, check=False)
        if done.returncode:
            raise TagError(f"git failed in {case}: {done.stderr}")
