"""`tag roles`: who guides the ranking and who tests it."""

import argparse

from tag_case.runtime.workspace import ROLES, Dataset
from tag_core.base.errors import TagError

_BY_LOT = (
    "These roles are drawn by lot, and are recorded with your first decision. If you will type decisions "
    "by hand, run `tag roles --record` before you do."
)
_ON_RECORD = f"These roles are recorded in {ROLES}, and stay as they are. Whoever is labelled later guides."
_UNACCOUNTED = """\
No known subject tests the ranking, so nobody is marked clear. The decision in {place} was made before the \
roles were recorded, and someone who guided the way to it cannot also test the ranking.
  tag roles --record --decided-here   if all your decisions came from rankings made in this case folder. \
TAG remembers who guided those, and lets the others test the ranking again.
  tag roles --record                  otherwise. Every known subject then guides, and only those that you \
add with `tag label --independent` can test the ranking."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--record", action="store_true", help="fix the roles now, as the first `tag label` would")
    add(
        "--decided-here",
        action="store_true",
        help="with --record: the decisions typed so far all came from rankings made in this case folder",
    )
    add("--csv", action="store_true", help="print a table, and nothing else")


def run(args: argparse.Namespace) -> None:
    from tag_case.results.deciding import record_roles, roles_of, standings_now
    from tag_case.results.people_output import print_columns
    from tag_case.results.search_output import print_note

    dataset = Dataset(args.dataset)
    if args.decided_here and not args.record:
        raise TagError("--decided-here goes with --record")
    if args.record:
        record_roles(dataset, args.decided_here)
    roles = roles_of(standings := standings_now(dataset))
    role, rows = roles.column(len(standings.roll)), []
    for label, people in (("subject", roles.known.subjects), ("cleared", roles.known.cleared)):
        for person in people.tolist():
            entries = [entry for kind in standings.recorded.values() for entry in kind.get(person, ())]
            reason = entries[0].reason if entries else ""
            rows.append((standings.roll.address(person), label, role[person].as_py() or "", reason))
    print_columns(["person", "label", "role", "reason"], sorted(rows, key=lambda row: row[2]), args.csv)
    if roles.unaccounted:
        print_note(_UNACCOUNTED.format(place=roles.unaccounted), args.csv)
    else:
        print_note((_ON_RECORD if roles.fixed else _BY_LOT) if rows else "Nobody is labelled.", args.csv)
