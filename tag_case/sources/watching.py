"""How DVC learns that a source has changed, without failing when the source is unplugged.

DVC fails on a dependency that is missing, but it reruns a stage whose output is missing. So `scan` has an
output that is a link to the source folder. DVC also fails on a broken link, so that output's path leads
through the source and back into the case: with the source unplugged, the output is simply not there.

No path leads through a file, and DVC fails on some folders. Such a source is scanned in every run.
"""

import os
from pathlib import Path

from tag_case.runtime.workspace import DOWNLOADS, LOCK, SAMPLES, SCANS, STAGES
from tag_case.sources.survey import Survey
from tag_core.base.store import remove

ONLY_IF_CHANGED, IN_EVERY_RUN = "always_changed: false", "always_changed: true"  # in dvc.yaml


def needs_scan_in_every_run(case: Path, source: Path) -> bool:
    return not _is_made_by_a_stage(source) and not Survey.of(case / source).suits_dvc


def show_to_dvc(name: str, source: Path, suits_dvc: bool) -> None:
    home, probe, here = (SCANS / f"{name}.{kind}" for kind in ("home", "probe", "here"))
    for path in (home, probe, here):
        remove(path)
    here.mkdir()
    route = Path(here.name)
    if _is_made_by_a_stage(source) or IN_EVERY_RUN in STAGES.read_text(encoding="utf-8"):
        target = STAGES
    elif suits_dvc:
        target = source
        route = _seen_from(SCANS, source) / os.path.relpath(here.resolve(), source.resolve())
    else:
        target = LOCK  # DVC rewrites this file after it has hashed it, and so it scans again next time
    (here / "mail").symlink_to(_seen_from(here, target))
    probe.symlink_to(route)
    home.symlink_to(SAMPLES.absolute())  # moving the case breaks this, so that a scan comes first


def scan_again(name: str | None = None) -> None:
    """That source, or all."""
    for probe in SCANS.glob("*.probe"):
        if name in (None, probe.stem):
            remove(probe)


def _is_made_by_a_stage(source: Path) -> bool:
    """`scan` depends on these folders."""
    return source.is_relative_to(DOWNLOADS) or source.is_relative_to(SAMPLES)


def _seen_from(folder: Path, path: Path) -> Path:
    """A link to something inside the case is relative, so that a copy of the case watches its own."""
    return path if path.is_absolute() else Path(os.path.relpath(Path.cwd(), folder.resolve()), path)
