"""Time and memory by stage as the mail grows: python -m benchmarks.growth FOLDER --scale 1 10

Scale 1 is Enron's size. Everyone is kept, and the encoder is the hashed one, which needs no model.
After the first run it times the workspace, and then a run with one more mailbox of 1% of the size.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.growth.mail import MESSAGES, address, mailboxes_at, word, write_mail, write_mailbox
from benchmarks.timed import print_costs, run, timed_repro
from tag_core.base.store import read_json

SUBJECTS = range(2, 56, 2)
QUERIES = [
    "",
    word(9000),
    f"{word(900)} OR {word(901)} OR {word(902)}",
    f'"{word(20)} {word(1)}"',
    f"{word(100)} NEAR/5 {word(101)}",
    f"{word(200)}*",
    word(0),
    f"from:{address(2)}",
    "is:private date:2001-10",
    f"{word(300)} -is:bulk",
    f"subject:{word(400)}",
]


def make_case(folder: Path, scale: float) -> Path:
    write_mail(mail := folder / "mail", scale)
    labels, case = folder / "labels.csv", folder / "case"
    labels.write_text("person,label\n" + "".join(f"{address(person)},1\n" for person in SUBJECTS))
    options = [f"--source={mail}", f"--labels={labels}", "--set=embed.model=hashed"]
    options.append("--set=datasets.case.synthetic=true")
    run(folder, "tag", "init", case, *options)
    return case


def add_mailbox(case: Path, scale: float) -> None:
    write_mailbox(more := case.with_name("more"), scale, mailboxes_at(scale), round(MESSAGES * scale / 100))
    run(case, "tag", "init", ".", f"--source={more}")


def size_of(case: Path) -> str:
    intake, graph = read_json(case / "data/case/intake.json"), case / "data/case/graph"
    addresses, links = read_json(graph / "scope.json")["addresses"], pq.read_metadata(graph / "links.parquet")
    return (
        f"{intake['read']:,} copies of {intake['messages']:,} messages, "
        f"{addresses:,} addresses, {links.num_rows:,} links"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the mail and the cases go; they stay there")
    parser.add_argument("--scale", type=float, nargs="+", default=[1, 10])
    args = parser.parse_args()
    folders = {scale: args.folder.resolve() / f"scale-{scale:g}" for scale in args.scale}
    if min(folders) < 0.001:
        parser.error("the smallest scale is 0.001")
    if used := [folder for folder in folders.values() if folder.exists()]:
        parser.error(f"{used[0]} exists, and only a first run can be timed: remove it")
    for scale, folder in folders.items():
        print_costs(f"Scale {scale:g}", timed_repro(case := make_case(folder, scale)))
        print(f"\n{size_of(case)}\n", flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks.workspace", case, *QUERIES], check=True)
        add_mailbox(case, scale)
        print_costs(f"Scale {scale:g} with one more mailbox", timed_repro(case, "report@case"))


if __name__ == "__main__":
    main()
