"""The `tag` command. Heavy imports wait until a command runs, so that help is instant."""

import argparse
import os
from pathlib import Path
from types import ModuleType

from tag_case import explain, init, label, repair, search
from tag_case.running import one_line_errors
from tag_core.errors import TagError


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="tag", description="Rank the people in a mail dump as leads. A flag is a lead, never a finding."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, module: ModuleType, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
        return command

    add("init", init, "make a case folder, or join, change or upgrade one")
    on_a_dataset = [
        add("search", search, "find messages by keyword, by meaning or by likeness"),
        add("explain", explain, "print anyone's dossier"),
        add("label", label, "record that a person is a subject or is cleared"),
    ]
    for command in [*on_a_dataset, add("repair", repair, "remove what is damaged in DVC's own files")]:
        command.add_argument("--case", type=Path, default=".", help="the case folder (default: this one)")
    for command in on_a_dataset:
        command.add_argument("--dataset", help="needed only where params.yaml lists several")
    args = parser.parse_args()
    with one_line_errors(), repair.discarding_damage():
        if args.run is not init.run:
            _enter(args.case.absolute())
        if "dataset" in args:
            args.dataset = _dataset(args.dataset)
        args.run(args)


def _enter(start: Path) -> None:
    if not start.is_dir():
        raise TagError(f"there is no folder {start}")
    os.chdir(next((folder for folder in (start, *start.parents) if (folder / "dvc.yaml").is_file()), start))


def _dataset(asked: str | None) -> str:
    from tag_case.params import param

    names = list(param(dict[str, object], "datasets"))
    if asked in names or (asked is None and len(names) == 1):
        return asked or names[0]
    raise TagError(f"choose a dataset with --dataset: {', '.join(names)}")


if __name__ == "__main__":
    main()
