"""Migrations of what DVC has recorded and cached, here and on the remote."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from tag_case.runtime.records import (
    Record,
    drop_cached_run,
    dvc_repository,
    hashes,
    last_runs,
    recorded_params,
    run_cache,
)
from tag_case.runtime.workspace import LOCK, VECTORS
from tag_core.embed.memory import remember
from tag_core.embed.vectors import seconds_file


def is_format_1() -> bool:
    """Whether the last run was. Format 2 reads no source without scanning it first."""
    steps = {stage.partition("@")[0] for stage in last_runs()}
    return "read" in steps and "scan" not in steps


def gather_vectors() -> list[str]:
    """Take the vectors of every recorded run into the vector memory, since new code matches no old record."""
    notices = []
    with dvc_repository() as repo:
        if repo.config["core"].get("remote"):
            print("Fetching the vectors that the remote has.", flush=True)
            try:
                _fetch(repo)
            except Exception as error:  # each kind of remote has errors of its own
                notices.append(
                    f"The remote gave no vectors ({error}). If this machine lacks some that it has, run "
                    "`tag init` again before `dvc repro`, once the remote can be reached."
                )
        for pair in _embeddings(repo):
            vectors, seconds = (Path(repo.cache.local.oid_to_path(md5)) for md5 in pair)
            remember(VECTORS, vectors, seconds)
    for embeddings in Path("data").glob("*/embeddings.parquet"):
        remember(VECTORS, embeddings, seconds_file(embeddings))
    return notices


def withhold_recorded_queries() -> None:
    """Format 1 recorded each URL whole, with any token, and both git and a remote take these records."""
    if not any(map(_with_query, last_runs().values())):
        return
    from dvc.utils.serialize import modify_yaml

    with dvc_repository() as repo:
        for file, record in run_cache(repo):
            if _with_query(record):
                drop_cached_run(file)
    with modify_yaml(LOCK) as lock:
        for record in lock["stages"].values():
            for download in _with_query(record):
                download["url"] = download["url"].partition("?")[0]


def _with_query(record: Record) -> list[dict[str, Any]]:
    params = recorded_params(record)
    downloads = [value for key, value in params.items() if key.startswith("downloads.")]
    return [entry for entry in (*downloads, *params.get("downloads", {}).values()) if "?" in entry["url"]]


def _embeddings(repo: Any) -> set[tuple[str, str]]:
    """The hash of each recorded embeddings file, and that of the times that go with it."""
    records = [*last_runs().values(), *(record for _, record in run_cache(repo))]
    return {
        (md5, outputs.get(seconds_file(Path(path)).as_posix(), md5))
        for outputs in (hashes(record, "outs") for record in records)
        for path, md5 in outputs.items()
        if path.endswith("/embeddings.parquet")
    }


def _fetch(repo: Any) -> None:
    from dvc.stage.cache import RunCacheNotSupported
    from dvc_data.hashfile.hash_info import HashInfo

    with suppress(RunCacheNotSupported):  # as over HTTP
        repo.stage_cache.pull(None)
    wanted = {md5 for pair in _embeddings(repo) for md5 in pair if not repo.cache.local.exists(md5)}
    there = repo.cloud.get_remote_odb().list_oids_exists(wanted)
    repo.cloud.pull([HashInfo("md5", md5) for md5 in there])
