"""What a random draw of people to clear costs and buys, in plain words."""

from tag_core.calibrate.pac import allowed_errors, labels_needed
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.calibrate.wording import false_alarm_promise, people
from tag_core.rank.roles import Roles


def draw_plan(unlabelled: int, size: int | None, settings: CalibrateSettings) -> str:
    needed = labels_needed(settings.epsilon_fp, settings.delta_fp)
    if needed > min(unlabelled, size or needed):
        return (
            f"A draw needs at least {people(needed)}, and there are {unlabelled:,} without a label. "
            "A higher calibrate.epsilon_fp needs fewer."
        )
    steps = (labels_needed(settings.epsilon_fp, settings.delta_fp, above) for above in (0, 1, 3, 7))
    sizes = sorted(each for each in {*steps, size or needed} if each <= unlabelled)
    lines = [
        "TAG picks people at random. You read their mail and label each one as a subject or as cleared.",
        f"Once all are decided, TAG can say: with {false_alarm_promise(settings)}.",
        "A larger draw makes the same promise, and can flag more people under it:",
        *(
            f"  {each:,} people: about {_flagged(each, settings):.1%} of the non-subjects are flagged"
            for each in sizes
        ),
        "A dataset gets one draw, and its size cannot be changed. `tag draw --size N` makes it.",
    ]
    return "\n".join(lines)


def _flagged(size: int, settings: CalibrateSettings) -> float:
    """The mean share of a population above the score that k people of its sample exceed."""
    return ((allowed_errors(size, settings.epsilon_fp, settings.delta_fp) or 0) + 1) / (size + 1)


def draw_progress(roles: Roles, settings: CalibrateSettings) -> str:
    if not len(roles.undecided):
        return f"All {people(roles.draw_size)} of the draw are cleared. `tag people` shows who is flagged."
    lines = [
        f"The random draw has {people(roles.draw_size)}, with {len(roles.undecided):,} still to decide.",
        "Read each one's mail (`tag search person:WHO`), then run `tag label WHO cleared` or `subject`.",
        "Skip nobody. For each subject that you find, one more person joins the draw.",
    ]
    if roles.draw_size >= labels_needed(settings.epsilon_fp, settings.delta_fp):
        lines.append(f"Once all are decided, TAG can say: with {false_alarm_promise(settings)}.")
    return "\n".join(lines)
