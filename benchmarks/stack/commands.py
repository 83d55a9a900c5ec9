"""The commands that users wait for after the first run."""

import csv
import statistics
import timeit
from pathlib import Path

from benchmarks.timed import run

REPEATS = 3


def command_seconds(case: Path) -> dict[str, float]:
    """Medians. The case is left as it was."""

    def timed(*command: str, repeats: int = REPEATS) -> float:
        return statistics.median(timeit.repeat(lambda: run(case, *command), number=1, repeat=repeats))

    with (case / "reports/case/people.csv").open(encoding="utf-8-sig") as file:
        lead = next(csv.DictReader(file))["person"]
    seconds = {
        "`dvc repro` with nothing to do": timed("dvc", "repro"),
        "`tag --help`": timed("tag", "--help"),
        "`tag search WORD`": timed("tag", "search", "contract"),
        "`tag search --meaning`": timed("tag", "search", "--meaning", "keep this off the books"),
        "`tag people`": timed("tag", "people"),
        "`tag explain` for the top lead": timed("tag", "explain", lead),
    }
    labels = case / "labels.csv"
    before = labels.read_bytes()
    labels.write_text(f"person,label\n{lead},1\n", encoding="utf-8")
    try:
        seconds["From new labels to the new report"] = timed("dvc", "repro", "report", repeats=1)
    finally:
        labels.write_bytes(before)
        run(case, "dvc", "repro")
    return seconds
