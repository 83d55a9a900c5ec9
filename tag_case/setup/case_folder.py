"""Writing a case folder: the pipeline, links to the installed code, the user's files, git and DVC."""

import shlex
import shutil
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import tag_case
import tag_core
from tag_case.runtime.approval import HARMLESS, approve, is_approved
from tag_case.runtime.workspace import LABELS, LOCAL, PARAMS, PIPELINE, STAGES, require_usable_path
from tag_case.setup.case_files import PIPELINE_FILES, start_files
from tag_case.setup.case_params import CaseParams
from tag_case.setup.schema import Params
from tag_case.setup.sharing import sharing_text
from tag_case.sources import privacy
from tag_case.sources.queries import keep_query
from tag_case.sources.watching import IN_EVERY_RUN, ONLY_IF_CHANGED, needs_scan_in_every_run
from tag_core.base.errors import TagError
from tag_core.base.sheets import as_csv
from tag_core.base.store import write_bytes
from tag_core.rank.labels import read_labels

_CODE = {
    "stages": PIPELINE / "stages",
    "tag_core": Path(tag_core.__file__).resolve().parent,
    "tag_case": Path(tag_case.__file__).resolve().parent,
}


def check_folder(case: Path) -> None:
    """Refuse a folder in which a case would overwrite something else."""
    require_usable_path(case)
    if case.exists() and not case.is_dir():
        raise TagError(f"{case} is a file, not a folder")
    taken = [name for name in _CODE if (case / name).exists() and not (case / name).is_symlink()]
    if not (case / PARAMS).exists():
        taken += [name for name in (*PIPELINE_FILES, ".git", "data", "reports") if (case / name).exists()]
    if taken:
        raise TagError(f"{case} is not a case and already holds {taken[0]}: choose another folder")
    if not shutil.which("git"):
        raise TagError("git is not installed, and a case needs it")


def check_labels(case: Path, labels: Path) -> None:
    read_labels(labels)
    own = case / LABELS
    if own.exists() and own.read_bytes() != _as_csv(labels) and read_labels(own):
        raise TagError(f"{own} already holds other labels: edit it, or delete it to start from {labels}")


def write_case(case: Path, params: CaseParams, whole_urls: dict[str, str], labels: Path | None) -> None:
    """It can be run again after it was cut short."""
    settings = params.checked()
    # Someone who opens the case to their group later on has chosen to.
    privacy.close_folder(case, to_group_too=params.is_upgraded or not (case / LOCAL).exists())
    for name, url in whole_urls.items():
        keep_query(case, name, url)
    write_bytes(case / PARAMS, params.text().encode())
    write_bytes(case / STAGES, _pipeline(case, settings).encode())
    for name, target in _CODE.items():
        (case / name).unlink(missing_ok=True)
        (case / name).symlink_to(target, target_is_directory=True)
    write_bytes(case / LOCAL / "python", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'.encode())
    (case / LOCAL / "python").chmod(0o755)
    if labels:
        write_bytes(case / LABELS, _as_csv(labels))
    started = start_files(case, list(settings.datasets))
    if not (case / ".git").exists():
        _start_git(case)
    elif started:  # an experiment sees only the files that git knows
        _git(case, "add", "--", *started)
    _configure_dvc(case)


def record_approvals(case: Path, settings: Params, typed: set[str]) -> list[str]:
    """Approve the destinations that the user has just typed. Returns a notice for each of the others."""
    notices = []
    for key in HARMLESS:
        if key in typed:
            approve(case, key, attrgetter(key)(settings))
        elif not is_approved(case, key, value := attrgetter(key)(settings)):
            notices.append(f"{PARAMS} names {value} as {key}: it gets no mail until you --set it yourself.")
    return notices


def _as_csv(labels: Path) -> bytes:
    return as_csv(labels, ["person", "label"])


def _pipeline(case: Path, settings: Params) -> str:
    """dvc.yaml, with the two choices that DVC cannot take from params.yaml."""
    pipeline = (PIPELINE / STAGES).read_text(encoding="utf-8")
    if any(needs_scan_in_every_run(case, Path(source.path)) for source in settings.sources.values()):
        pipeline = pipeline.replace(ONLY_IF_CHANGED, IN_EVERY_RUN)
    return sharing_text(pipeline) if settings.share_text else pipeline


def _configure_dvc(case: Path) -> None:
    privacy.remove_shared_dvc_database(case)
    privacy.keep_dvc_databases_inside(case)
    config = privacy.local_dvc_config(case)
    config["core"].setdefault("autostage", "true")  # or else each run ends with advice on `git add`
    config.write()


def _start_git(case: Path) -> None:
    """`dvc exp run` and `dvc metrics diff` need a first commit."""
    author = ["-c", "user.name=tag init", "-c", "user.email=tag@localhost", "-c", "commit.gpgsign=false"]
    _git(case, "init", "-q")
    _git(case, "add", "-A")
    _git(case, *author, "commit", "-q", "-n", "-m", "Start the case")


def _git(case: Path, *arguments: str) -> None:
    done = subprocess.run(["git", *arguments], cwd=case, capture_output=True, text=True, check=False)
    if done.returncode:
        raise TagError(f"git failed in {case}: {done.stderr}")
