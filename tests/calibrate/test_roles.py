"""Whoever may have guided the way to a decision never calibrates."""

import shutil
from pathlib import Path

import pytest

from tag_core.base.errors import TagError

LISTED = set(range(12))


def calibrating(case):
    return case.having(role="calibration")


def test_roles_depend_on_neither_row_order_nor_other_people(case):
    first = calibrating(case)
    assert len(first) == 7 and case.having(role="guide") == LISTED - first
    case.list(reversed(range(12)))
    case.mail(range(230), aliases={n: [f"a{n}@home.example"] for n in range(0, 230, 3)})
    assert calibrating(case) == first


def test_calibrating_subjects_are_scored_exactly_as_unlabelled_people(case):
    scores = {row["person"]: row["score"] for row in case.table("people")}
    case.list(case.having(role="guide"))
    assert {row["person"]: row["score"] for row in case.table("people")} == scores


@pytest.mark.parametrize(
    "change",
    [
        lambda case: [case.label(n, "subject") for n in (51, 52, 53)],
        lambda case: [case.type(n, 1) for n in (51, 52, 53)],
        lambda case: case.list(reversed(range(40))),
        lambda case: case.mail(range(230), aliases={n: [f"a{n}@home.example"] for n in range(12)}),
        lambda case: case.set(seed=1),
        lambda case: case.set(guides=0),
        lambda case: case.set(guides=12),
        lambda case: case.set("in_degree"),
        lambda case: case.label(50, "withdrawn"),
        lambda case: [case.label(n, "subject") for n in range(12)],
        lambda case: (case.list([*range(12), 50]), Path("decisions.csv").write_text("person,label\n")),
        lambda case: shutil.rmtree(".tag"),
    ],
)
def test_after_a_decision_nobody_changes_role(case, change):
    first = calibrating(case)
    case.label(50, "subject")
    change(case)
    assert calibrating(case) == first


def test_a_listed_subject_who_arrives_with_new_mail_displaces_nobody(case):
    case.list([*range(12), *range(200, 212)])
    guides, first = case.having(role="guide"), calibrating(case)
    case.label(50, "subject")
    case.mail(range(230))
    assert case.having(role="guide") > guides and calibrating(case) > first


def test_a_calibrator_who_turns_out_to_be_a_confirmed_lead_guides(case):
    first = calibrating(case)
    case.label(0, "subject")
    case.type(50, 1)
    case.mail(set(range(200)) - {50}, aliases={min(first): ["p050@firm.example"]})
    assert calibrating(case) == first - {min(first)}


def test_guides_and_leads_of_any_earlier_ranking_are_kept_from_calibrating(case):
    case.list(range(6))
    case.repro()
    lead = min(case.having(verdict="flag"))
    case.list([*range(6), lead, *range(100, 120)])
    case.repro()
    assert f"were leads in an earlier ranking: p{lead:03}@" in case.output
    assert calibrating(case) & set(range(6))
    assert "will guide it instead" in case.label(150, "cleared")
    assert len(calibrating(case)) >= 5 and calibrating(case) <= set(range(100, 120))


def test_a_ranking_stored_by_the_first_release_counts_too(case):
    case.repro()
    guides = case.having(role="guide")
    shutil.rmtree(".tag")
    case.list(range(30))
    case.label(50, "subject")
    assert calibrating(case) and not calibrating(case) & guides


def test_a_decision_typed_before_the_record_leaves_no_bound_until_it_is_vouched_for(case):
    first = calibrating(case)
    case.type(50, 1)
    case.label(51, "subject")
    assert not calibrating(case) and not case.having(verdict="clear")
    assert "decisions.csv line 2" in case.tag("roles")
    case.tag("roles", "--record", "--decided-here")
    assert calibrating(case) == first


@pytest.mark.parametrize("options", [["--record"], ["--record", "--decided-here"]])
def test_decisions_from_rankings_that_this_machine_never_saw_cannot_be_vouched_for(case, options):
    case.type(50, 1, "2024-03-01T10:15:00Z")
    assert not calibrating(case)
    case.tag("roles", *options)
    assert case.having(role="guide") == LISTED | {50}


def test_an_older_decision_merged_in_from_a_colleague_ends_the_bound(case):
    case.label(50, "subject")
    case.type(51, 1, "2024-03-01T10:15:00Z")
    assert not calibrating(case)


def test_only_a_new_subject_can_be_added_to_calibrate(case):
    first = calibrating(case)
    case.label(50, "subject")
    case.label(60, "subject", "--independent")
    assert calibrating(case) == first | {60}
    for number in (50, min(LISTED - first)):
        with pytest.raises(TagError, match="cannot test the ranking"):
            case.label(number, "subject", "--independent")


def test_cleared_people_calibrate_only_if_they_were_a_sample_from_the_start(case):
    sample = set(range(100, 160))
    case.list(range(12), sample)
    case.set(cleared_at_random=True)
    case.label(50, "cleared")
    case.list(range(12), {*sample, 50, 51})
    assert case.having(role="calibration", label="cleared") == sample
    assert "people who are not subjects are flagged" in case.notes


def test_cleared_people_who_guided_never_become_a_sample(case):
    case.list(range(12), range(100, 160))
    case.label(50, "cleared")
    case.set(cleared_at_random=True)
    assert not case.having(role="calibration", label="cleared")


def test_confirming_the_contacts_of_calibrating_subjects_marks_nobody_clear(case):
    case.list(range(0, 24, 2))
    clear = case.having(verdict="clear")
    for number in calibrating(case):
        case.label(number + 1, "subject")
    lowest = min(float(row["score"]) for row in case.table("people") if row["role"] == "calibration")
    below = {row["person"] for row in case.table("people") if float(row["score"]) < lowest}
    assert len(below) > len(clear) and case.having(verdict="clear") <= clear
    assert case.repro()["verdict"].to_pylist().count("clear") <= len(clear)


def test_roles_saved_by_a_spreadsheet_stay_as_they_are_and_altered_ones_are_refused(case):
    case.tag("draw")
    first, (header, *rows) = calibrating(case), Path("roles.csv").read_text().splitlines()
    saved = "\r\n".join([header, *sorted(rows, reverse=True)]).replace(",59,", ",59.0,").replace(",", ";")
    Path("roles.csv").write_text(saved.title(), encoding="utf-8-sig")
    case.set(seed=1)
    assert calibrating(case) == first and len(case.table("draw")) == 59
    Path("roles.csv").write_text(saved.replace("guide", "helper"))
    with pytest.raises(TagError, match="restore the file"):
        case.tag("roles")
