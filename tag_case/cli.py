"""The `tag` command. Heavy imports wait until a command runs, so that help is instant."""

import argparse
import importlib
import os
from pathlib import Path

from tag_case.runtime.damage import discarding_damage
from tag_case.runtime.running import one_line_errors
from tag_core.base.errors import TagError

# Each is a module of tag_case.commands, with the functions `add_arguments` and `run`.
COMMANDS = {
    "init": "make a case folder, or join, change or upgrade one",
    "serve": "review the case in your browser",
    "search": "find messages by keyword, by meaning or by likeness",
    "explain": "print anyone's dossier",
    "people": "print the ranking, best lead first",
    "label": "record that a person is a subject or is cleared",
    "draw": "pick people at random to clear, which limits the false alarms",
    "roles": "show who guides the ranking and who tests it",
    "matter": "start a matter to look into, change one, or list them",
    "next": "offer the unread messages that are likeliest to matter",
    "mark": "record that messages are hot, relevant, irrelevant or privileged",
    "sample": "draw unread messages at random, to certify recall",
    "recall": "say how much of the relevant mail has been found",
    "export": "write a matter's mail and the record of its review to a folder",
    "repair": "remove what is damaged in DVC's own files",
    "purge": "remove what earlier runs left of mail that was since deleted from a source",
}
_ON_THE_WHOLE_CASE = ("init", "repair", "purge")  # the others work on one dataset


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="tag", description="Rank the people in a mail dump as leads. A flag is a lead, never a finding."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        module = importlib.import_module(f"tag_case.commands.{name}")
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
        if name != "init":
            command.add_argument("--case", type=Path, default=".", help="the case folder (default: this one)")
        if name not in _ON_THE_WHOLE_CASE:
            command.add_argument("--dataset", help="needed only where params.yaml lists several")
    args = parser.parse_args()
    with one_line_errors(), discarding_damage():
        if args.command != "init":
            _enter(args.case.absolute())
        if "dataset" in args:
            args.dataset = _dataset(args.dataset, or_first=args.command == "serve")
        args.run(args)


def _enter(start: Path) -> None:
    from tag_case.runtime.params import require_current_format

    if not start.is_dir():
        raise TagError(f"there is no folder {start}")
    os.chdir(next((folder for folder in (start, *start.parents) if (folder / "dvc.yaml").is_file()), start))
    require_current_format()


def _dataset(asked: str | None, or_first: bool) -> str:
    from tag_case.runtime.params import param

    names = list(map(str, param(dict, "datasets")))
    if asked in names or (asked is None and (len(names) == 1 or (names and or_first))):
        return asked or names[0]
    raise TagError(f"choose a dataset with --dataset: {', '.join(names)}")


if __name__ == "__main__":
    main()
