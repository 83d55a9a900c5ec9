"""Where a stage runs its shards. No stage declares this as a dependency, so it is in no cache key."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import PositiveFloat

from tag_case.runtime.approval import Address, require_approval
from tag_case.runtime.params import load_params, validated
from tag_case.runtime.running import printable
from tag_core.base.workers import Engine

WAIT_SECONDS = 30
_WAIT = "TAG_SCHEDULER_WAIT"


@contextmanager
def named_cluster(cargo: str) -> Iterator[Engine | None]:
    """The cluster that TAG_SCHEDULER or params.yaml names, if any. `cargo` is what it will be sent."""
    if not (address := _address()):
        yield None
        return
    from tag_core.base.cluster import connect

    wait = validated(PositiveFloat, os.environ.get(_WAIT) or WAIT_SECONDS, _WAIT)
    with connect(address, wait) as cluster:
        how = "over TLS" if address.startswith("tls:") else "unencrypted"
        where = f"the Dask scheduler {printable(address)} (worker threads: {cluster.threads():,})"
        print(f"Sending {cargo}, {how}, to {where}.", flush=True)
        yield cluster


def _address() -> str | None:
    if asked := os.environ.get("TAG_SCHEDULER", "").strip():
        return None if asked == "local" else validated(Address, asked, "TAG_SCHEDULER")
    if (named := load_params().get("scheduler")) is None:
        return None
    address = validated(Address, named, "scheduler")
    require_approval({"scheduler": address}, ", or else set TAG_SCHEDULER=local")
    return address
