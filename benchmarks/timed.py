"""What each step of one real `dvc repro` costs, DVC's own work included."""

import re
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.1  # a peak of memory that is shorter than this can be missed


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0  # unlike the seconds, these mean something on a busy machine
    peak_bytes: int = 0  # resident in DVC, the stage and its workers together


def run(case: Path, program: str, *arguments: str | Path) -> None:
    command = [Path(sys.executable).with_name(program), *arguments]
    done = subprocess.run(command, cwd=case, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")


def timed_repro(case: Path, *targets: str) -> dict[str, Cost]:
    """The cost of each step that ran, in order. The seconds sum to the wall time of the command.

    A step lasts until the next begins, so it includes DVC's hashing of its outputs. What comes before
    the first step, which is all of a run that has nothing to do, is the step "dvc".
    """
    costs: dict[str, Cost] = defaultdict(Cost)
    step, output, ended = costs["dvc"], [], threading.Event()
    began, used = time.perf_counter(), 0.0
    dvc = psutil.Popen(
        [sys.executable, "-m", "dvc", "repro", *targets],
        cwd=case,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

    def watch_memory() -> None:
        while not ended.wait(SAMPLE_SECONDS):
            watched = step  # the next step may begin while the memory is read
            watched.peak_bytes = max(watched.peak_bytes, _resident_bytes(dvc))

    def end_step() -> None:
        nonlocal began, used
        now, cpu = time.perf_counter(), sum(dvc.cpu_times()[:4])  # its own, and that of the stages that ended
        step.seconds += now - began
        step.cpu_seconds += cpu - used
        began, used = now, cpu

    threading.Thread(target=watch_memory, daemon=True).start()
    for line in dvc.stdout:
        output.append(line)
        if running := re.match(r"Running stage '(\w+)", line):
            end_step()
            step = costs[running[1]]
    ended.set()
    end_step()
    if dvc.wait():
        raise RuntimeError(f"`dvc repro` failed in {case}:\n{''.join(output[-30:])}")
    return dict(costs)


def print_costs(run_name: str, costs: dict[str, Cost]) -> None:
    """In Markdown: the seconds, CPU seconds and peak memory of each step."""
    seconds, cpu_seconds, peaks = zip(*map(astuple, costs.values()), strict=True)
    total = Cost(sum(seconds), sum(cpu_seconds), max(peaks))
    print(f"\n| Step | {run_name}, s | CPU, s | MB |\n|---|---|---|---|")
    for name, cost in [*((f"`{step}`", cost) for step, cost in costs.items()), ("All", total)]:
        print(
            f"| {name} | {cost.seconds:,.1f} | {cost.cpu_seconds:,.1f} | {cost.peak_bytes / 1e6:,.0f} |",
            flush=True,
        )


def _resident_bytes(root: psutil.Process) -> int:
    resident = 0
    with suppress(psutil.NoSuchProcess):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                resident += process.memory_info().rss
    return resident
