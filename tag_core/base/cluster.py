"""A Dask distributed cluster as an engine for `map_shards`.

Shards and results travel as opaque bytes, so the scheduler needs no TAG and nobody needs the case's files.
They are pickled, as all of Dask's traffic is: both ends must trust the network.
"""

import hashlib
import logging
import pickle
import platform
import socket
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from tag_core.base.errors import TagError

Shard = TypeVar("Shard")
Result = TypeVar("Result")

_LOOK_SECONDS = 1.0  # between two counts of the workers
SILENCE_SECONDS = 45  # after which a worker counts as hung. Dask itself would wait up to ten minutes.


def _build() -> str:
    """What must be equal for two machines to give the same results."""
    root, digest = Path(__file__).resolve().parents[1], hashlib.sha256()
    for file in sorted(root.rglob("[!.]*.py")):
        digest.update(file.relative_to(root).as_posix().encode() + hashlib.sha256(file.read_bytes()).digest())
    python = ".".join(platform.python_version_tuple()[:2])
    return f"TAG code {digest.hexdigest()[:12]} on Python {python} and pyarrow {pa.__version__}"


BUILD = _build()  # as it was loaded: a worker that outlives an upgrade still runs the old code


class Cluster:
    def __init__(self, client: Any, address: str, patience: float) -> None:
        self._client, self._address, self._patience = client, address, patience
        self._threads, self._counted = 0, -float("inf")
        self._task = _task()
        self._heard: dict[str, tuple[float, float]] = {}  # each worker's last heartbeat, and when we saw it

    def threads(self) -> int:
        """Of all the workers together."""
        if time.monotonic() - self._counted > _LOOK_SECONDS:
            with self._faults():
                workers = self._ask("identity", n_workers=-1)["workers"]
                self._threads = sum(worker["nthreads"] for worker in workers.values())
                self._drop_the_silent(workers)
            self._counted = time.monotonic()
        return self._threads

    def _drop_the_silent(self, workers: dict[str, Any]) -> None:
        """The scheduler then runs their shards on the others. Its clock need not agree with ours."""
        now = time.monotonic()
        for address, worker in workers.items():
            heartbeat, since = self._heard.get(address, (None, now))
            if heartbeat != worker["last_seen"]:
                self._heard[address] = worker["last_seen"], now
            elif now - since > SILENCE_SECONDS:
                self._ask("unregister", address=address, stimulus_id=f"tag-silent-{now}")

    def _ask(self, question: str, **arguments: Any) -> Any:
        handler = getattr(self._client.scheduler, question)
        return self._client.sync(handler, callback_timeout=self._patience, **arguments)

    def slots(self) -> int:
        return max(self.threads(), 1)  # a cluster that scales with its load must be given some

    def start(self, function: Callable[[Shard], Result], shard: Shard) -> Callable[[], Result]:
        # The scheduler holds a task's arguments until it is done, so a dead worker's shards are run again.
        work = pickle.dumps(partial(function, shard), pickle.HIGHEST_PROTOCOL)
        with self._faults():
            return partial(self._result, self._client.submit(self._task, BUILD, work, pure=False))

    def _result(self, future: Any) -> Any:
        staffed = time.monotonic()
        with self._faults():
            while True:
                with suppress(TimeoutError):
                    answer = future.result(_LOOK_SECONDS)
                    break
                if self.threads():
                    staffed = time.monotonic()
                elif time.monotonic() - staffed > self._patience:
                    raise TagError(
                        f"the scheduler {self._address} has had no workers for {self._patience:g} s: "
                        "start some with `dask worker`, or raise TAG_SCHEDULER_WAIT"
                    )
        if isinstance(answer, str):
            raise TagError(answer)
        return pickle.loads(answer)

    @contextmanager
    def _faults(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except TagError:
            raise
        except KilledWorker:
            raise TagError(
                f"several workers of {self._address} died on the same shard, perhaps for lack of memory"
            ) from None
        except Exception as error:  # a task returns its own errors, so this one is Dask's
            lost = isinstance(error, OSError | CancelledError) or self._client.status != "running"
            fault = "was lost" if lost else f"failed ({type(error).__name__}: {error})"
            raise TagError(f"the scheduler {self._address} {fault}: see its log, then run again") from None


@contextmanager
def connect(address: str, patience: float) -> Iterator[Cluster]:
    """`patience` is the most seconds to wait for the scheduler to answer, or for it to have a worker."""
    try:
        import dask
        import distributed
    except ImportError:
        raise TagError(f"the scheduler {address} needs Dask: install TAG's `cluster` extra") from None
    for name in ("distributed", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module="distributed")
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        try:
            client = distributed.Client(address, timeout=patience, set_as_default=False)
        except Exception as error:  # the network's, TLS's, or a bad address
            cause = str(error.__cause__ or error) or type(error).__name__
            raise TagError(f"cannot reach the scheduler {address} ({cause})") from None
        try:
            yield Cluster(client, address, patience)
        finally:
            with suppress(Exception):
                client.close(timeout=_LOOK_SECONDS)


def _task() -> Callable[[str, bytes], bytes | str]:
    """The function that workers run. Being nested, it is sent whole, and so runs where TAG is missing too."""

    def tag_shard(build: str, work: bytes) -> bytes | str:
        """The pickled result, or a line that says what went wrong."""
        worker = f"the worker on {socket.gethostname()}"
        try:
            from tag_core.base.cluster import BUILD as own
            from tag_core.base.errors import TagError
        except ImportError:
            return f"{worker} has no TAG, or an older one: install this version there and restart the worker"
        if own != build:
            return f"{worker} has {own}, and the case {build}: install the same there and restart it"
        try:
            return pickle.dumps(pickle.loads(work)(), pickle.HIGHEST_PROTOCOL)
        except TagError as error:
            return f"{worker}: {error}"
        except Exception as error:
            return f"{worker} failed with {type(error).__name__}: {error}"

    return tag_shard
