"""What each step of one real `dvc repro` costs, DVC's own work included."""

import re
import resource
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.1  # a peak of memory that is shorter than this can be missed


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_bytes: int = 0  # resident in DVC, the stage and its workers together


def timed_repro(case: Path) -> dict[str, Cost]:
    """The cost of each step that ran, in order. The seconds sum to the wall time of the command.

    A step lasts until the next begins, so it includes DVC's hashing of its outputs. What comes before
    the first step, which is all of a run that has nothing to do, is the step "dvc".
    """
    costs: dict[str, Cost] = defaultdict(Cost)
    step, output, ended = costs["dvc"], [], threading.Event()
    began, cpu, cpu_before = time.perf_counter(), 0.0, _ended_children_cpu()
    dvc = psutil.Popen(
        [sys.executable, "-m", "dvc", "repro"],
        cwd=case,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

    def watch_memory() -> None:
        while not ended.wait(SAMPLE_SECONDS):
            step.peak_bytes = max(step.peak_bytes, _usage(dvc)[1])

    def end_step(cpu_so_far: float) -> None:
        nonlocal began, cpu
        now = time.perf_counter()
        step.seconds += now - began
        step.cpu_seconds += cpu_so_far - cpu
        began, cpu = now, cpu_so_far

    threading.Thread(target=watch_memory, daemon=True).start()
    for line in dvc.stdout:
        output.append(line)
        if running := re.match(r"Running stage '(\w+)", line):
            end_step(_usage(dvc)[0])
            step = costs[running[1]]
    ended.set()
    if dvc.wait():
        raise RuntimeError(f"`dvc repro` failed in {case}:\n{''.join(output[-30:])}")
    end_step(_ended_children_cpu() - cpu_before)
    return dict(costs)


def print_costs(runs: dict[str, dict[str, Cost]]) -> None:
    """In Markdown: a row for each step, and seconds and peak memory for each run."""
    steps = list(next(iter(runs.values())))
    rows = [["Step", *(f"{name}, {unit}" for name in runs for unit in ("s", "MB"))]]
    rows.append(["---"] * len(rows[0]))
    for name, among in [*((f"`{step}`", [step]) for step in steps), ("All", steps)]:
        rows.append([name])
        for costs in runs.values():
            rows[-1].append(f"{sum(costs[step].seconds for step in among):,.1f}")
            rows[-1].append(f"{max(costs[step].peak_bytes for step in among) / 1e6:,.0f}")
    print("", *(f"| {' | '.join(row)} |" for row in rows), sep="\n", flush=True)


def _usage(root: psutil.Process) -> tuple[float, int]:
    """The CPU seconds so far, with those of ended children, and the resident bytes of a process tree."""
    cpu, resident = 0.0, 0
    with suppress(psutil.NoSuchProcess):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                cpu += sum(process.cpu_times()[:4])
                resident += process.memory_info().rss
    return cpu, resident


def _ended_children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
