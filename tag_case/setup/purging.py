"""Removing every trace of mail that no longer belongs to the case, such as a privileged source.

Mail text lies only in a dataset's folders under data/ and reports/, and in DVC's copies of them.
"""

import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tag_case.runtime.records import drop_last_runs, dvc_repository, hashes, last_runs, recorded_params
from tag_case.runtime.workspace import DOWNLOADS, LOCAL, SCANS, VECTORS, Dataset
from tag_case.setup.memories import forget_answers, forget_vectors_later
from tag_case.setup.schema import Params
from tag_case.sources.privacy import DVC_DATABASES
from tag_case.sources.queries import URLS
from tag_case.sources.survey import HASHES, Survey, memo
from tag_core.base.errors import TagError
from tag_core.base.store import read_json, remove
from tag_core.read.schema import RECORD_FILE

# Any other folder in .tag is taken for a cache of something that was worked out from the mail.
_NOT_CACHES = (DVC_DATABASES, VECTORS, URLS, HASHES)
_IN_DATA = re.compile(r"data(/[^./][^/]*)+")


def purge_removed_sources(settings: Params) -> None:
    """Delete what was read from each source that params.yaml no longer lists, and all made from it."""
    outputs = {stage: list(map(Path, hashes(record, "outs"))) for stage, record in last_runs().items()}
    # dvc.lock may come from someone else, and must not lead to anything outside data/.
    recorded = {path for paths in outputs.values() for path in paths if _IN_DATA.fullmatch(path.as_posix())}
    read = {path for path in recorded if path.match("data/*/sources/*") and len(path.parts) == 4}
    read |= {file.parent for file in Path("data").glob(f"*/sources/*/{RECORD_FILE}")}
    used = {Path(source.path).parent for source in settings.sources.values()}
    fetched = {path for path in recorded - used if path.parent == DOWNLOADS and path.is_dir()}
    fetched = {path for path in fetched if not (path / "README").exists()}
    if not (removed := sorted(fetched | {path for path in read if not _is_listed(path, settings)})):
        return
    doomed = set(removed)
    for folder in set(removed) - fetched:
        dataset, name = Dataset(folder.parts[1]), folder.name
        forget_vectors_later(dataset)
        doomed |= {*folder.parent.glob(f"{name}.*"), *SCANS.glob(f"{name}.*"), memo(name), dataset.report()}
        doomed |= {path for path in recorded if path.parent == dataset.data("")}
        doomed |= set(dataset.data("").glob("*")) - {folder.parent} - _users_own(settings)
    for path in doomed:
        remove(path)
    purge_history([stage for stage, paths in outputs.items() if doomed.intersection(paths)])
    names = ", ".join(sorted({folder.name for folder in removed}))
    print(f"Removed from the case and from DVC's cache: the mail of {names}, and all that was made from it.")


def purge_history(stages: list[str]) -> None:
    """Drop the last runs of these stages, and all that earlier runs of any stage left behind."""
    from dvc_data.hashfile.gc import gc

    with dvc_repository() as repo:
        cache = repo.cache.local
        kept: set[Any] = set()
        dropped: set[Any] = set()
        made = {path for stage in stages for path in hashes(last_runs()[stage], "outs")}
        for output in repo.index.outs:
            for objects in output.get_used_objs(force=True).values() if output.hash_info else ():
                (dropped if output.def_path in made else kept).update(objects)
        if Path(cache.path).resolve().is_relative_to(Path.cwd()):
            gc(cache, kept)
            remove(Path(repo.stage_cache.cache_dir))
        else:
            for found in dropped - kept:
                remove(Path(cache.oid_to_path(found.value)))
            print(f"Other projects may use the cache {cache.path}, so its older copies stay: see `dvc gc`.")
        databases = {Path(repo.site_cache_dir), *DVC_DATABASES.glob("repo/*")}
    for database in (file for folder in databases for file in folder.glob("hashes/local/cache.db")):
        with closing(sqlite3.connect(database, isolation_level=None)) as names:  # of the sources' files
            names.executescript("DELETE FROM Cache; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    for cache_folder in (path for path in LOCAL.glob("*") if path.is_dir() and path not in _NOT_CACHES):
        remove(cache_folder)
    forget_answers(LOCAL / "answers.sqlite")
    drop_last_runs(stages)  # last of all, so that a purge that is killed starts again


def _users_own(settings: Params) -> set[Path]:
    """The files that params.yaml names and the folders that hold them, in case any lies among the outputs."""
    named = [source.path for source in settings.sources.values()]
    for entry in settings.datasets.values():
        named += [entry.labels, entry.decisions, entry.merges]
    return {path for name in named for path in (Path(name), *Path(name).parents)}


def _is_listed(read: Path, settings: Params) -> bool:
    """A source whose path now leads to other mail counts as removed. One that has only moved does not."""
    source = settings.sources.get(name := read.name)
    if not source or read != Dataset(source.dataset).source(name):
        return False
    before = recorded_params(last_runs().get(f"scan@{name}", {})).get(f"sources.{name}.path", source.path)
    if before != source.path and (survey := Survey.of(Path(source.path))).present:
        with suppress(TagError):
            return survey.sha256(name) == read_json(read / RECORD_FILE)["sha256"]
    return True
