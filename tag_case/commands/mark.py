"""`tag mark`: record what a message is to a matter."""

import argparse

from tag_case.commands.matter_options import add_matter, reviewing
from tag_core.base.errors import TagError

# What each word records: a grade, and whether the message is privileged.
_MARKS: dict[str, tuple[str | None, bool | None]] = {
    **{grade: (grade, None) for grade in ("hot", "relevant", "irrelevant", "unread")},
    "privileged": (None, True),
    "not-privileged": (None, False),
    "note": (None, None),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Privilege and notes leave the grade as it is. `undo` takes back your last mark."
    add_matter(parser)
    parser.add_argument("mark", choices=[*_MARKS, "undo"], type=str.lower)
    messages = parser.add_argument("messages", nargs="+", metavar="MESSAGE", help="its id, or a source path")
    messages.required = False  # with nargs="*", an option could not stand between the mark and the messages
    parser.add_argument("--note", metavar="TEXT", default="", help="kept with the mark, and exported")
    parser.add_argument("--privileged", action="store_true", help="also withhold it from every export")
    parser.add_argument("--by", metavar="NAME", help="who made the mark (default: git's user.name)")


def run(args: argparse.Namespace) -> None:
    if args.mark == "undo" and (args.messages or args.note or args.privileged):
        raise TagError("undo takes back your last mark, and takes no message: to clear one, mark it unread")
    if args.mark != "undo" and not args.messages:
        raise TagError("give the messages to mark, by id or source path")
    if args.mark == "not-privileged" and args.privileged:
        raise TagError("give either not-privileged or --privileged")
    with reviewing(args) as review:
        from tag_case.results.matter_output import progress_line
        from tag_core.base.wording import counted
        from tag_core.report.rendering import show

        if args.mark == "undo":
            done = f"Took back your last mark, on {counted(len(review.undo(args.by)), 'message')}."
        else:
            rows, (grade, privileged) = review.collection.find(args.messages), _MARKS[args.mark]
            review.mark(rows, grade, privileged=args.privileged or privileged, note=args.note, who=args.by)
            done = f"Recorded for {counted(len(set(rows)), 'message')}."
        show(f"{done} {progress_line(review)}")
