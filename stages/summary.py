"""End the run with the few lines that matter."""

from tag_case.runtime.late_edits import edited_since
from tag_case.runtime.running import printable
from tag_case.runtime.workspace import Dataset, case_name
from tag_core.base.store import read_json, read_table


def main(name: str) -> None:
    dataset = Dataset(name)
    intake, guarantee = read_json(dataset.data("intake.json")), read_json(dataset.data("guarantee.json"))
    verdicts = read_table(dataset.data("verdicts.parquet"), ["verdict"])["verdict"].to_pylist()
    title, option = (case_name(), "") if name == "case" else (name, f" --dataset {name}")
    counts = f"Messages: {intake['messages']:,}. People ranked: {len(verdicts):,}."
    if intake["skipped"]:
        counts += f" Skipped: {intake['skipped']:,} (see {dataset.report('skipped.csv')})."
    lines = [f"{title} is ready. {counts}", *guarantee["summary"]]
    if edited := edited_since(f"graph@{name}", f"train@{name}", f"marks@{name}"):
        names = ", ".join(sorted(map(str, edited)))
        lines.append(f"The report lacks your latest changes to {names}: run `dvc repro` again to add them.")
    lines.append(f"Next: run `tag serve{option}` to read and mark, or open {dataset.report('index.html')}")
    print("", *map(printable, lines), "", sep="\n")
