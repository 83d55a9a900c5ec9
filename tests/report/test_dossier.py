import numpy as np
import pytest

from tag_core.report.charts.activity import MAX_PERIODS, Calendar


@pytest.fixture(scope="module")
def ann(case):
    return case.dossier()


def test_a_known_subject_is_no_lead(ann):
    assert (ann.who.person, ann.who.lead, ann.who.rank) == ("ann@x.com", 1, 2)


def test_exhibits_pass_over_newsletters_broadcasts_one_liners_and_repeats(ann):
    subjects = [exhibit.message.subject for exhibit in ann.exhibits]
    assert subjects == ["Side deal", "Again", "Undated raptor", "Lunch"]
    assert {exhibit.view for exhibit in ann.exhibits} == {"similar"}


def test_lesser_mail_is_shown_when_there_is_no_other(made, tmp_path):
    crowd = [f"p{number}" for number in range(30)]
    messages = [made.message("seller", crowd, f"Offer {day}", "Buy now", day, bulk=True) for day in range(9)]
    dossier = made.make_case(tmp_path, messages, {"seller": 1}, drove={"Offer 5": 1}).dossier()
    assert (dossier.exhibits[0].message.subject, dossier.exhibits[0].view) == ("Offer 5", "similar")
    assert [exhibit.view for exhibit in dossier.exhibits[1:]] == ["sample"] * 3


def test_harmless_mail_does_not_hide_the_bulk_mail_that_drove_the_score(made, tmp_path):
    messages = [made.message("seller", ["pal"], f"Chat {day}", made.prose(day), day) for day in range(12)]
    messages.append(made.message("seller", ["x"], "Offer", "Buy now", bulk=True))
    dossier = made.make_case(tmp_path, messages, {"seller": 1}, drove={"Offer": 1}).dossier()
    assert [exhibit.view for exhibit in dossier.exhibits] == ["similar"] + ["sample"] * 7


def test_short_messages_will_do_where_all_are_short(made, tmp_path):
    texts = [made.prose(day)[:47] for day in range(9)] + ["ok", "ok thanks"]
    messages = [made.message("lead", ["pal"], "", text, day) for day, text in enumerate(texts)]
    dossier = made.make_case(tmp_path, messages, {"lead": 1}).dossier()
    assert [len(exhibit.words) for exhibit in dossier.exhibits] == [6] * 8


def test_no_one_sender_fills_a_dossier(made, tmp_path):
    messages = [made.message("busy", ["lead"], f"Note {day}", made.prose(day), day) for day in range(9)]
    messages += [made.message(name, ["lead"], name, made.prose(ord(name))) for name in "abc"]
    drove = {f"Note {day}": 10 + day for day in range(9)} | {"a": 1}
    dossier = made.make_case(tmp_path, messages, {"lead": 1}, drove=drove).dossier()
    assert [exhibit.message.subject for exhibit in dossier.exhibits] == ["Note 8", "Note 7", "a", "b", "c"]


def test_links_count_small_group_mail_each_way(case, ann):
    (link,) = ann.links
    assert (link.subject.person, [count.total for count in link.counts]) == ("boss@x.com", [1, 3, 0])
    assert link.span == "2024-01-11 to 2024-02-11"
    eve = case.dossier(2)
    assert (eve.links, eve.other_subjects) == ([], 1)
    assert "little mail" in eve.cautions[0]


def test_views_and_counts(ann):
    assert {reason.view: (reason.share, reason.standing.rank) for reason in ann.reasons} == {
        "similar": (0.75, 2),
        "standing": (0.25, 2),
    }
    assert (ann.wrote.total, ann.received.total) == (2, 8)
    assert [(one.who.person, one.messages.total) for one in ann.contacts] == [
        ("bob@x.com", 5),
        ("boss@x.com", 4),
        ("out@y.org", 1),
    ]
    assert (sum(ann.activity.wrote), sum(ann.activity.totals), ann.activity.elsewhere) == (1, 9, 1)
    assert [members[0].person for members in ann.broker.joins] == ["bob@x.com", "boss@x.com"]


@pytest.mark.parametrize(("days", "unit"), [(1, "day"), (90, "day"), (900, "month"), (90_000, "year")])
def test_the_time_axis_fits_the_mail_and_loses_none(days, unit):
    dates = np.datetime64("1900-01-01", "ms") + np.linspace(0, days, 3000).astype("timedelta64[D]")
    dates[:2] = ["0001-01-01", "NaT"]
    activity = Calendar(dates).activity(dates, np.arange(3000) % 2 == 0)
    assert activity.unit == unit
    assert len(activity.periods) <= MAX_PERIODS
    assert sum(activity.totals) + activity.elsewhere == 3000


def test_explain_prints_anyone(tag):
    assert "A known subject: rank 1 of 17" in tag("explain", "BOSS@x.com")
    assert "out of scope" in tag("explain", "out@y.org")
    printed = tag("explain", "ann", "archer")
    assert "Lead 1: rank 2 of 17" in printed
    assert "boss@x.com: 1 message to that subject, 3 messages from that subject (2024-01-11 to" in printed
    assert "more than anyone else" in tag("explain", "boss@x.com")
    assert "| Keep the Raptor\n    | hedge off the books" in printed


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("Archer", "fits several people"),
        ("Arch", "did you mean bob@x.com, ann"),
        ("nobody@y.org", "nobody in the mail"),
    ],
)
def test_explain_guesses_nobody(tag, typed, fault):
    assert fault in tag("explain", typed)


def test_mail_cannot_drive_the_terminal_or_pass_for_a_heading(tag):
    printed = tag("explain", "eve@x.com", "--full")
    assert "owned" in printed
    assert all(letter.isprintable() or letter in "\n\t" for letter in printed)
    assert printed.splitlines().count("Exhibits") == 1
