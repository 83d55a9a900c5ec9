"""What surrounds every stage: it keeps no result of inputs that changed meanwhile, and never outlives DVC."""

import importlib
import os
import signal
import sys
import threading
import time
from pathlib import Path

from tag_case.runtime.damage import discarding_damage
from tag_case.runtime.inputs import InputChanged, Inputs
from tag_case.runtime.late_edits import leave_receipt, seen, undo_false_record
from tag_case.runtime.no_pandas import without_pandas
from tag_case.runtime.room import room_for_outputs
from tag_case.runtime.running import one_line_errors, printable
from tag_case.runtime.workspace import TO_FORGET, case_folder, require_usable_path
from tag_core.base.workers import collect_garbage_less_often

TRIES = 3  # of a stage whose files keep changing
_TRY = "TAG_STAGE_TRY"
_GRACE_SECONDS = 2  # for a stage to remove its scratch files once DVC is gone


def main(parent: str, step: str, *names: str) -> None:
    collect_garbage_less_often()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
    with one_line_errors(), discarding_damage():
        if not (stage := os.environ.get("DVC_STAGE")):  # started by hand, so nothing is recorded
            _run(step, *names)
        elif changed := _run_watched(stage.rpartition(":")[2], step, *names):
            if (attempt := int(os.environ.get(_TRY, "1"))) >= TRIES:
                raise InputChanged(changed)
            print(f"{printable(str(changed))} changed meanwhile, so this stage starts again.", flush=True)
            os.execve(sys.executable, sys.orig_argv, os.environ | {_TRY: str(attempt + 1)})


def _run_watched(stage: str, step: str, *names: str) -> Path | None:
    """Returns a file that changed during the stage, whose outputs are then gone."""
    require_usable_path(Path.cwd())
    inputs = Inputs(stage)
    undo_false_record()
    saw = seen(inputs.declared)
    try:
        _run(step, *names)
        inputs.require_same_settings()
    except InputChanged:
        inputs.discard_outputs()
        raise
    if changed := inputs.changed_file():
        inputs.discard_outputs()
    else:
        if TO_FORGET.exists() and case_folder() == Path.cwd():
            importlib.import_module("tag_case.setup.memories").forget_vectors()
        inputs.write_guards()
        leave_receipt(stage, saw)
    return changed


def _run(step: str, *names: str) -> None:
    with room_for_outputs():
        if step != "read":  # a source's table may have nanoseconds, which Arrow converts only with pandas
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
