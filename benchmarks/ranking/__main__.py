"""The ranking on many networks and groups: `python -m benchmarks.ranking DATA CASES [TABLE]...`

DATA holds the data sets that tasks.py names. CASES gets a case for each, and its figures as JSON. Figures
that are already there are not measured again, unless `--again` matches the name of their ranking.
"""

import argparse
import json
import re
import subprocess
from contextlib import ExitStack, chdir
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.ranking.measures import loops, precisions
from benchmarks.ranking.systems import TABLES, Systems
from benchmarks.ranking.tasks import SOURCES, tasks_of
from tag_case.results.evidence import full_evidence
from tag_case.runtime.workspace import Dataset
from tag_core.evidence.evidence import Evidence

Figures = dict[str, dict[str, list[float]]]  # by "<measure>: <ranking>", and then by task
TITLES = {"5": "From five known members", "1": "From one known member", "loop": "Dossiers read"}


def evidence_of(case: Path, data: Path) -> Evidence:
    """From the commands that a user would run."""
    if not (case / Dataset("case").data("pretrained.parquet")).exists():
        source, *options = SOURCES[case.name]
        subprocess.run(["tag", "init", case, "--source", data.absolute() / source, *options], check=True)
        subprocess.run(["dvc", "repro", "train@case"], cwd=case, check=True)
    with chdir(case):
        evidence = full_evidence(Dataset("case"))
        blocks = list(evidence.vector_blocks())
    return replace(evidence, vector_blocks=lambda: blocks)


def measured(name: str, wanted: list[str], args: argparse.Namespace) -> Figures:
    path = args.cases / f"{name}.json"
    figures = json.loads(path.read_text()) if path.exists() else {}
    missing = [key for key in wanted if key not in figures or (args.again and re.search(args.again, key))]
    if not missing:
        return figures
    evidence = evidence_of(args.cases / name, args.data)
    tasks = tasks_of(name, args.data, evidence.network.people)
    with ExitStack() as stack:
        systems = Systems(evidence, args.released, stack)
        for system in dict.fromkeys(key.split(": ")[1] for key in missing):
            if rank := systems[system]:
                for measure in (measure for measure in TITLES if f"{measure}: {system}" in missing):
                    figures[f"{measure}: {system}"] = {
                        task.name: loops(rank, task)
                        if measure == "loop"
                        else precisions(rank, task, int(measure))
                        for task in tasks
                    }
                path.write_text(json.dumps(figures))
    return figures


def print_table(title: str, rows: dict[str, dict[str, float]], digits: int) -> None:
    """The mean is left out of a row that lacks a task."""
    tasks = list(dict.fromkeys(task for row in rows.values() for task in row))
    print(f"\n| {title} | {' | '.join(tasks)} | Mean |\n{'|---' * (len(tasks) + 2)}|")
    for system, row in rows.items():
        cells = [f"{row[task]:.{digits}f}" if task in row else "" for task in tasks]
        mean = f"{np.mean(list(row.values())):.{digits + 1}f}" if row and len(row) == len(tasks) else ""
        print(f"| {system} | {' | '.join(cells)} | {mean} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=f"of {', '.join(TABLES)}")
    parser.add_argument("--sets", nargs="+", default=list(SOURCES), choices=SOURCES)
    parser.add_argument("--released", type=Path, help="a checkout of commit d83d663, with its .venv")
    parser.add_argument("--again", metavar="PATTERN")
    args = parser.parse_args()
    measures = {table: ["loop"] if table == "loop" else ["5", "1"] for table in args.tables}
    wanted = [f"{m}: {system}" for table in measures for system in TABLES[table] for m in measures[table]]
    results = [measured(name, wanted, args) for name in args.sets]
    for table in measures:
        for measure in measures[table]:
            rows = {
                system: {
                    task: float(np.mean(draws))
                    for figures in results
                    for task, draws in figures.get(f"{measure}: {system}", {}).items()
                    if draws
                }
                for system in TABLES[table]
            }
            print_table(TITLES[measure], rows, 0 if measure == "loop" else 2)


if __name__ == "__main__":
    main()
