"""The ways in which people work on a case. The errors are measured where each one ends."""

from collections.abc import Callable

from benchmarks.coverage.investigator import Investigator
from benchmarks.coverage.world import GUIDED, TIED, UNGUIDED

DRAW = 59


def no_review(case: Investigator) -> None:
    case.list_more(12)


def ten_leads_reviewed(case: Investigator) -> None:
    case.list_more(12)
    case.review()


def thirty_leads_reviewed(case: Investigator) -> None:
    case.list_more(12)
    case.review(3)


def contacts_of_known_subjects_reviewed(case: Investigator) -> None:
    case.list_more(12)
    case.read_known_subjects_mail(2)


def labels_added_in_steps(case: Investigator) -> None:
    for count in (10, 1, 1):
        case.list_more(count)
        case.review()


def labels_added_before_the_first_decision(case: Investigator) -> None:
    case.list_more(6)
    case.rank()
    case.list_more(18)
    case.review(2)


def independent_subjects_added(case: Investigator) -> None:
    case.list_more(12)
    case.review(2)
    case.add_independent(8)
    case.review()


def mail_added_midway(case: Investigator) -> None:
    case.batch = case.world.early
    case.list_more(14)
    case.review(2)
    case.batch = case.world.whole
    case.review()


def settings_changed_midway(case: Investigator) -> None:
    case.list_more(12)
    case.review()
    case.views = UNGUIDED
    case.review()
    case.views = GUIDED
    case.change(seed=case.settings.seed + 1, guides=2)
    case.review()


def leads_moved_into_labels(case: Investigator) -> None:
    case.list_more(12)
    case.review(2)
    case.move_leads_to_labels()


def later_decisions_typed_by_hand(case: Investigator) -> None:
    case.list_more(12)
    case.review()
    case.review(2, by_hand=True)


def cleared_at_random(case: Investigator) -> None:
    case.change(cleared_at_random=True)
    case.list_more(DRAW, subject=False)
    thirty_leads_reviewed(case)


def tied_scores(case: Investigator) -> None:
    case.views = TIED
    case.change(cleared_at_random=True)
    case.list_more(DRAW, subject=False)
    case.list_more(12)


def random_draw(case: Investigator) -> None:
    case.list_more(12)
    case.draw(DRAW)
    case.decide_the_draw()


def random_draw_amid_review_and_new_mail(case: Investigator) -> None:
    case.batch = case.world.early
    case.list_more(14)
    case.review()
    case.draw(DRAW)
    case.decide_the_draw()
    case.batch = case.world.whole
    case.review()
    case.decide_the_draw()


Scenario = Callable[[Investigator], None]
IN_BOTH_RULES: list[Scenario] = [
    no_review,
    ten_leads_reviewed,
    thirty_leads_reviewed,
    contacts_of_known_subjects_reviewed,
    labels_added_in_steps,
    labels_added_before_the_first_decision,
    independent_subjects_added,
    mail_added_midway,
    settings_changed_midway,
    leads_moved_into_labels,
    later_decisions_typed_by_hand,
    cleared_at_random,
    tied_scores,
]
SCENARIOS = [*IN_BOTH_RULES, random_draw, random_draw_amid_review_and_new_mail]
