"""What surrounds a stage that DVC runs: it starts quickly, cleans up when stopped, and never outlives DVC."""

import importlib
import os
import signal
import sys
import threading
import time

from tag_case.runtime.damage import discarding_damage
from tag_case.runtime.no_pandas import without_pandas
from tag_case.runtime.room import room_for_outputs
from tag_case.runtime.running import one_line_errors

_GRACE_SECONDS = 2  # for a stage to remove its scratch files once DVC is gone
# The first two use no Arrow. A source's table may have nanoseconds, which Arrow converts only with pandas.
_LEFT_ALONE = ("check", "encoder", "read")


def main(parent: str, step: str, *names: str) -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
    with one_line_errors(), discarding_damage(), room_for_outputs():
        if step not in _LEFT_ALONE:
            with without_pandas():  # Arrow looks only once, and other libraries may still import it
                importlib.import_module("pyarrow").array([0])
        importlib.import_module(f"stages.{step}").main(*names)


def _end_with(parent: int) -> None:
    """An orphan would race the next run for the same outputs."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
