"""What a decision has changed beyond its own person, in plain words."""

from tag_core.calibrate.wording import people
from tag_core.rank.roles import Roles


def what_changed(was: Roles, now: Roles) -> list[str]:
    notes = []
    if now.unaccounted:
        notes.append("No known subject can test the ranking at present: `tag roles` says why.")
    elif not was.fixed and len(was.known.everyone):
        notes.append("Who guides the ranking and who tests it is now on record. Commit roles.csv as well.")
        if (lost := len(was.calibrators.everyone) - len(now.calibrators.everyone)) > 0:
            notes.append(
                f"{people(lost)} who tested it until now will guide it instead, because of their part in an "
                "earlier ranking. `tag roles` lists them."
            )
    if len(now.undecided) != len(was.undecided):
        left = f"has {people(len(now.undecided))} left to decide" if len(now.undecided) else "is complete"
        notes.append(f"The random draw {left}.")
    elif set(now.undecided) != set(was.undecided):
        notes.append("One more person has joined the random draw in their place: `tag draw` lists them.")
    return notes
