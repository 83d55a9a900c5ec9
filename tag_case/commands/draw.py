"""`tag draw`: pick people at random, whose review puts a limit on the false alarms."""

import argparse

from tag_case.runtime.workspace import Dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "A dataset gets one draw. Once it is made, `tag draw` lists those who still need a decision."
    )
    parser.add_argument("--size", type=int, help="how many to draw (default: the fewest that will do)")
    parser.add_argument("--plan", action="store_true", help="say what a draw would buy, and draw nobody")
    parser.add_argument("--csv", action="store_true", help="print a table, and nothing else")


def run(args: argparse.Namespace) -> None:
    from tag_case.results.deciding import record_draw, roles_of, standings_now
    from tag_case.results.people_output import print_columns
    from tag_case.results.search_output import print_note
    from tag_case.runtime.params import param
    from tag_core.calibrate.draw_wording import draw_plan, draw_progress
    from tag_core.calibrate.settings import CalibrateSettings

    dataset, rates = Dataset(args.dataset), param(CalibrateSettings, "calibrate")
    standings = standings_now(dataset)
    if args.plan and not standings.draw_size:
        unlabelled = len(standings.roll) - len(standings.known().everyone)
        print_note(draw_plan(unlabelled, args.size, rates), args.csv)
        return
    if not args.plan and (not standings.draw_size or args.size not in (None, standings.draw_size)):
        record_draw(dataset, args.size)
        standings = standings_now(dataset)
    roles = roles_of(standings)
    people = standings.roll.people.take(roles.undecided).to_pylist()
    print_columns(["person", "name"], [(row["person"], row["name"]) for row in people], args.csv)
    print_note(draw_progress(roles, rates), args.csv)
