"""The one place where work is spread: over this machine's processes, or over an engine such as a cluster."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from tag_core.base.errors import TagError

Shard = TypeVar("Shard")
Result = TypeVar("Result")

_WORTH_SPREADING = 20_000  # messages
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Engine(Protocol):
    def slots(self) -> int:
        """How many shards it can work on at once, as of now."""

    def start(self, function: Callable[[Shard], Result], shard: Shard) -> Callable[[], Result]:
        """Start on a shard, and return what waits for its result."""


Workers = Engine | int | None  # a count of local processes; None is `worker_count()`


def worker_count() -> int:
    """TAG_WORKERS if it is set, else the cores that this process may use."""
    if asked := os.environ.get("TAG_WORKERS", "").strip():
        if not asked.isdecimal() or int(asked) < 1:
            raise TagError(f"TAG_WORKERS must be a whole number from 1 up, not {asked!r}")
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_for(messages: int, workers: Workers = None) -> Workers:
    """`workers` if any are named. Otherwise one, if starting processes would take longer than the work."""
    return workers or (1 if messages < _WORTH_SPREADING else None)


def collect_garbage_less_often() -> None:
    """By default Python looks for cycles after every 700 new objects, which slows work on large batches."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def map_shards(
    function: Callable[[Shard], Result], shards: Iterable[Shard], workers: Workers = None
) -> Iterator[Result]:
    """`function` of each shard, in order. At most two shards for each worker are drawn ahead."""
    workers = workers or worker_count()
    if not isinstance(workers, int):
        yield from _in_order(workers, function, shards)
        return
    shards = iter(shards)
    first = list(islice(shards, 2))
    if workers == 1 or len(first) < 2:
        yield from map(function, chain(first, shards))
        return
    processes = _Processes(workers)
    try:
        yield from _in_order(processes, function, chain(first, shards))
    except BrokenProcessPool:
        raise TagError("a worker process died, perhaps for lack of memory: set TAG_WORKERS lower") from None
    finally:
        processes.pool.shutdown(cancel_futures=True)


def drawn_ahead(items: Iterable[Result]) -> Iterator[Result]:
    """The same items. While one is in use a thread draws the next, which pays where Arrow does the work.

    The first is drawn by the caller, so it may take long and Ctrl-C still stops it.
    """
    items = iter(items)
    drawn = list(islice(items, 1))
    with ThreadPoolExecutor(1) as thread:
        while drawn:
            coming = thread.submit(list, islice(items, 1))
            yield drawn.pop()
            drawn = coming.result()


def _in_order(
    engine: Engine, function: Callable[[Shard], Result], shards: Iterable[Shard]
) -> Iterator[Result]:
    pending: deque[Callable[[], Result]] = deque()
    for shard in shards:
        pending.append(engine.start(function, shard))
        while len(pending) > 2 * engine.slots():
            yield pending.popleft()()
    while pending:
        yield pending.popleft()()


class _Processes:
    def __init__(self, count: int) -> None:
        self._count = count
        # Forking a process that has threads, as Arrow does, can deadlock.
        self.pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)

    def slots(self) -> int:
        return self._count

    def start(self, function: Callable[[Shard], Result], shard: Shard) -> Callable[[], Result]:
        return self.pool.submit(function, shard).result


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def wait(parent: Any) -> None:
        parent.join()
        os._exit(1)

    collect_garbage_less_often()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, args=[multiprocessing.parent_process()], daemon=True).start()
