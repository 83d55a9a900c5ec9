"""CPU time, which other work on the machine distorts less than it does the clock."""

import resource
import statistics
from collections.abc import Callable


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median, over all of this process's threads and the commands that it waits for."""

    def used() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    def once() -> float:
        start = used()
        work()
        return used() - start

    return statistics.median(once() for _ in range(repeats))


def print_row(name: str, *cells: float | str) -> None:
    """A row of a Markdown table. Seconds are printed as milliseconds."""
    shown = (
        f"{1000 * c:,.1f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else c for c in cells
    )
    print(f"| {' | '.join([name, *shown])} |", flush=True)
