"""Calls made in a process of their own, so that a library that crashes, hangs or swells costs only that call.

Each thread keeps one such process and uses it for call after call. It ends when its parent does.
"""

import os
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

_PATIENCE = 10  # times the CPU seconds may pass on the clock, which allows for a busy machine
_threads = threading.local()


@dataclass(frozen=True)
class Limits:
    seconds: float  # of CPU time
    memory_mb: int  # beyond what the process holds when the call starts


class Stopped(Exception):
    """The call gave no answer."""


class TooSlow(Stopped):
    pass


class OutOfMemory(Stopped):
    pass


class Crashed(Stopped):
    pass


def guarded(limits: Limits, function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`. It raises what the function raises, or else a kind of `Stopped`."""
    for last_try in (False, True):
        process = _threads.__dict__.pop("process", None) or _Process()
        try:
            process.pipe.send((limits, function, arguments))
            result, error = process.pipe.recv()
        except (EOFError, OSError):
            code, last_words = process.end()
            # A suspended run, or a kill from outside, is not the fault of the call.
            if last_try or code not in (-signal.SIGALRM, -signal.SIGKILL):
                raise _cause(code, last_words) from None
            continue
        if isinstance(error, Stopped):
            process.end()
        else:
            _threads.process = process
        if error:
            raise error
        break
    return result


def restart_clock(seconds: float) -> None:
    """Within a guarded call, allow this long from now. The timers end it even in native code."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, _PATIENCE * seconds)


def _cause(code: int, last_words: bytes) -> Stopped:
    if code in (-signal.SIGPROF, -signal.SIGALRM):
        return TooSlow()
    if code == -signal.SIGKILL or b"alloc" in last_words:  # as Rust and C++ say it before they abort
        return OutOfMemory()
    return Crashed(signal.Signals(-code).name if code < 0 else f"exit status {code}")


class _Process:
    def __init__(self) -> None:
        self.pipe, far_end = Pipe()
        # Unlike `multiprocessing`, this also works inside a daemon process, which a Dask worker is.
        path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
        with far_end:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(far_end.fileno())],
                pass_fds=[far_end.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
            )
        self._last_words = b""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stream:
            while words := os.read(stream.fileno(), 1 << 12):
                self._last_words = (self._last_words + words)[-300:]

    def end(self) -> tuple[int, bytes]:
        self.pipe.close()
        code = self._child.wait()
        self._listener.join(1)
        return code, self._last_words


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the file
    while True:
        _cap_memory(None)
        limits, function, arguments = pipe.recv()
        answer: tuple[object, BaseException | None]
        _cap_memory(limits.memory_mb)
        restart_clock(limits.seconds)
        try:
            answer = function(*arguments), None
        except MemoryError:
            answer = None, OutOfMemory()
        except Exception as error:
            answer = None, error
        except BaseException as error:  # a panic in a Rust library
            answer = None, Crashed(str(error)[:200])
        restart_clock(0)
        _cap_memory(None)
        pipe.send(answer)
        del answer, arguments


def _cap_memory(megabytes: int | None) -> None:
    with suppress(OSError, ValueError):  # only Linux has this cap
        _, most = resource.getrlimit(resource.RLIMIT_AS)
        held = (
            int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize() if megabytes else 0
        )
        resource.setrlimit(resource.RLIMIT_AS, (held + (megabytes << 20) if megabytes else most, most))


if __name__ == "__main__":
    from tag_core.base import guarded as module  # so that its errors are pickled under their own names

    with suppress(EOFError, BrokenPipeError):
        module._serve(Connection(int(sys.argv[1])))
