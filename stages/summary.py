"""End the run with the few lines that matter."""

from tag_case.runtime.running import printable
from tag_case.runtime.workspace import Dataset, case_name
from tag_core.base.store import read_json, read_table


def main(name: str) -> None:
    dataset = Dataset(name)
    intake, guarantee = read_json(dataset.data("intake.json")), read_json(dataset.data("guarantee.json"))
    verdicts = read_table(dataset.data("verdicts.parquet"), ["verdict"])["verdict"].to_pylist()
    skipped = f" Skipped: {intake['skipped']:,} (see {dataset.report('skipped.csv')})." * bool(
        intake["skipped"]
    )
    title, option = (case_name(), "") if name == "case" else (name, f" --dataset {name}")
    print(
        f"\n{printable(title)} is ready. Messages: {intake['messages']:,}. People ranked: {len(verdicts):,}. "
        f"Flagged as leads: {verdicts.count('flag'):,}.{skipped}",
        *guarantee.get("summary", []),
        f"Next: run `tag serve{option}` to read and mark, or open {dataset.report('index.html')}\n",
        sep="\n",
    )
