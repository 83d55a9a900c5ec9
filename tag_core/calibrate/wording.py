"""Verdicts and guarantees in plain words: what holds, what does not, and what would make it hold."""

from tag_core.base.wording import counted
from tag_core.calibrate.guarantee import Guarantee
from tag_core.calibrate.pac import best_epsilon, labels_needed
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.rank.roles import Roles

VERDICT_NAMES = {
    "flag": "flag",
    "review": "review",
    "clear": "clear (low score)",
    "insufficient": "insufficient",
    "subject": "known subject",
    "cleared": "cleared by you",
}
VERDICT_WORDS = {
    "flag": "Scores near the top of the ranking. This is a lead to read, never a finding.",
    "review": "Scores too low to be flagged, and TAG cannot rule them out.",
    "clear": "Scores low enough to be read last. This comes from the score alone: nobody has cleared them.",
    "insufficient": "Has too little mail to be ruled out by a score.",
    "subject": "You labelled this person a subject.",
    "cleared": "You cleared this person, so their score gives them no verdict.",
}
ROLE_WORDS = {
    "guide": "Guides the ranking: TAG looks for people like these subjects, and unlike these cleared people.",
    "calibration": "Tests the ranking: TAG hides this label from it, and sees where the person lands.",
}
PROVISIONAL = (
    "This ranking is provisional, and gives no verdicts. `dvc repro` makes the full one, which has them."
)


def percent(rate: float) -> str:
    return f"{rate * 100:.6g}%"


def people(count: int) -> str:
    return counted(count, "person", "people")


def false_alarm_promise(settings: CalibrateSettings) -> str:
    return (
        f"{percent(1 - settings.delta_fp)} confidence, at most {percent(settings.epsilon_fp)} of the people "
        "who are not subjects are flagged"
    )


def summary(guarantee: Guarantee, roles: Roles, settings: CalibrateSettings) -> list[str]:
    """One line on the flags, and one on the people marked clear."""
    return [_flags(guarantee, roles, settings)[0], _misses(guarantee, roles, settings)[0]]


def statements(guarantee: Guarantee, roles: Roles, settings: CalibrateSettings) -> list[str]:
    paragraphs = [" ".join(say(guarantee, roles, settings)) for say in (_flags, _misses)]
    both = percent(max(1 - settings.delta_fp - settings.delta_fn, 0))
    if guarantee.clear_below is not None or guarantee.single_cut:
        paragraphs.append(
            "The limit on missed subjects holds only if the subjects who test the ranking are typical. It "
            "can fail if they are the most obvious ones, or if you found them through TAG. It does not cover "
            "people outside this mail or its scope."
        )
    if guarantee.normal and guarantee.flag_above is not None and guarantee.clear_below is not None:
        paragraphs.append(f"The confidence that both limits hold at once is {both}.")
    if cut := guarantee.single_cut:
        paragraphs.append(
            f"If you drew one line instead, at a score of about {cut.score:.4g}, and flagged everyone above "
            f"it, then with {both} confidence you would flag at most {percent(cut.epsilon)} of the people "
            f"who are not subjects, and miss at most {percent(cut.epsilon)} of the subjects."
        )
    return paragraphs


def _flags(guarantee: Guarantee, roles: Roles, settings: CalibrateSettings) -> list[str]:
    rate, needed = percent(guarantee.epsilon_fp), labels_needed(guarantee.epsilon_fp, settings.delta_fp)
    flagged = f"{people(guarantee.flagged)} {'is' if guarantee.flagged == 1 else 'are'} flagged"
    if guarantee.normal and guarantee.flag_above is None:
        return [
            "Nobody is flagged, because too few people were cleared at random to limit the false alarms.",
            f"A limit of {rate} (the setting calibrate.epsilon_fp) needs {people(needed)}. You have "
            f"{guarantee.normal:,}, which is enough for a limit of "
            f"{percent(best_epsilon(guarantee.normal, settings.delta_fp))}.",
        ]
    if guarantee.normal:
        return [
            f"{flagged}. With {false_alarm_promise(settings)}.",
            f"This rests on the {people(guarantee.normal)} whom TAG drew at random and you cleared."
            if roles.draw_size
            else f"This rests on {people(guarantee.normal)} cleared in your labels file, and holds only if "
            "they were picked at random from everyone who is now in this mail.",
            "Subjects are rare, so most of those who are flagged may still not be subjects.",
        ]
    among = f"the {people(guarantee.unlabelled)} without a label"
    if len(roles.undecided):
        way = f"The random draw still has {people(len(roles.undecided))} to decide: `tag draw` lists them."
        way += f" After that, with {false_alarm_promise(settings)}." * (roles.draw_size >= needed)
    else:
        way = f"To limit false alarms, review {people(needed)} picked at random: see `tag draw --plan`."
    return [
        f"{flagged} for being in the top {rate} of {among}. This says where to start reading, and no more."
        if guarantee.flagged
        else f"Nobody is flagged, because nobody stands alone in the top {rate} of {among}.",
        "The top of a ranking is flagged even if nobody did anything wrong, and TAG cannot say how many of "
        "the flags are false alarms.",
        way,
    ]


def _misses(guarantee: Guarantee, roles: Roles, settings: CalibrateSettings) -> list[str]:
    if roles.unaccounted:
        return [
            "Nobody is marked clear, because no known subject can test the ranking.",
            f"The decision in {roles.unaccounted} was made before TAG had recorded which subjects guide the "
            "ranking, and someone who guided it cannot also test it. `tag roles` says what you can do.",
        ]
    rate, testing = percent(guarantee.epsilon_fn), guarantee.subjects
    how = (
        "that you learn of without TAG (`tag label --independent`)" if roles.fixed else "in your labels file"
    )
    if guarantee.clear_below is None:
        needed = labels_needed(guarantee.epsilon_fn, settings.delta_fn)
        best = f", which is enough for a limit of {percent(best_epsilon(testing, settings.delta_fn))}"
        return [
            "Nobody is marked clear, because too few subjects are known to test how many the ranking misses.",
            f"To promise that it misses at most {rate} of the subjects, TAG must test it on {needed:,} known "
            f"subjects who do not guide it. It has {f'{testing:,}{best}' if testing else 'none'}.",
            f"More subjects {how} would change that.",
        ]
    needs = ((rate, labels_needed(rate, settings.delta_fn)) for rate in (0.25, 0.1))
    better = [
        f"With {needed - testing:,} more subjects {how}, the limit could be {percent(lower)}."
        for lower, needed in needs
        if needed > testing
    ]
    return [
        f"With {percent(1 - settings.delta_fn)} confidence, at most {rate} of all the subjects in this mail "
        'are marked "clear", which means a low score and not that anyone has cleared them.',
        "That share counts the subjects whom you already know or have found. Among those who are still "
        "unknown it can be higher, since review finds the easy ones first.",
        f"TAG measured it by hiding {counted(testing, 'known subject')} from the ranking and seeing where "
        "they landed.",
        *better[:1],
    ]
