from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.errors import TagError
from tag_core.base.logs import append_rows
from tag_core.rank.decisions import decision_row, read_decisions, start_decisions
from tag_core.rank.labels import read_labels, resolve_labels

NOW = datetime(2024, 3, 1, 10, tzinfo=UTC)
PEOPLE = pa.table(
    {
        "person": ["+4412", "ann@x.example", "bo@x.example", "zoë roe"],
        "addresses": [["+4412"], ["a.lee@x.example", "ann@x.example"], ["bo@x.example"], ["zoë roe"]],
    }
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


def resolved(path, rows, read=read_labels):
    if rows is not None:
        path.write_text("person,label,date\n" + rows, encoding="utf-8")
    found = resolve_labels(read(path), PEOPLE)
    return found.subjects.tolist(), found.cleared.tolist(), [label.person for label in found.absent]


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("Yes", "no"), ("TRUE", "FALSE"), ("subject", "Cleared"), ("1.0", "0e0")]
)
def test_label_spellings(path, yes, no):
    assert resolved(path, f"bo@x.example,{yes}\nann@x.example,{no}\n") == ([2], [1], [])


def test_people_are_found_however_they_are_typed(path):
    rows = "Ann <A.Lee@X.example>,1\nZoe\u0308\u00a0Roe,1\n'+4412,0\n\u200bbo@x.example,0\ncy@x.example,1\n"
    assert resolved(path, rows) == ([1, 3], [0, 2], ["cy@x.example"])


def test_no_rows(path):
    assert resolved(path, "") == ([], [], [])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("bo@x.example,2\n", "line 2: bo@x.example has the label '2'"),
        ("bo@x.example,nan\n", "has the label 'nan'"),
        ("bo@x.example\n", "has no label"),
        (",1\n", "line 2 names no person"),
        ("cy@x.example,1\nCY@x.example,0\n", "conflicting.*line 2.*line 3"),
        ("ann@x.example,1\na.lee@x.example,0\n", "ann@x.example is a subject.*a.lee@x.example is cleared"),
    ],
)
def test_faults_are_named(path, rows, cause):
    with pytest.raises(TagError, match=cause):
        resolved(path, rows)


def decide(path, person, subject, now=NOW):
    earlier = read_decisions(path)
    append_rows(path, [decision_row(person, subject, "=see\nmail", "me", now, earlier)], ["person", "label"])


def test_the_latest_decision_wins_across_addresses(path):
    start_decisions(path)
    assert read_decisions(path) == []
    decide(path, "ann@x.example", True)
    decide(path, "+4412", False, datetime(2020, 1, 1, 9, tzinfo=UTC))
    decide(path, "+4412", True)
    decide(path, "a.lee@x.example", False)
    decide(path, "bo@x.example", True)
    decide(path, "bo@x.example", None)
    start_decisions(path)
    assert resolved(path, None, read_decisions) == ([0], [1], [])


@pytest.mark.parametrize(
    "typed", ["2024-03-01 18:30", "1 Mar 2024 23:59", "2042-01-01T09:00Z", "03/02/2024 08:00", "2024-03-04"]
)
def test_a_new_decision_beats_a_row_whose_date_seems_later(path, typed):
    path.write_text(f"person,label,date\nbo@x.example,0,{typed}\n")
    decide(path, "bo@x.example", True)
    assert resolved(path, None, read_decisions) == ([2], [], [])
    header, *rows = path.read_text().splitlines()
    path.write_text("\n".join([header, *reversed(rows)]))
    if ":" in typed:  # a row with only a day is taken to be the later of two, if it is the lower
        assert resolved(path, None, read_decisions) == ([2], [], [])


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), min_size=1, max_size=5), st.randoms())
def test_the_last_recorded_decision_stands_whatever_the_clocks_and_the_sorting(tmp_path_factory, made, rng):
    start_decisions(path := tmp_path_factory.mktemp("log") / "decisions.csv")
    for subject, hours in made:
        decide(path, "bo@x.example", subject, NOW + timedelta(hours=hours))
    header, *rows = path.read_text().splitlines()
    rng.shuffle(rows)
    path.write_text("\n".join([header, *rows]))
    assert resolved(path, None, read_decisions)[0] == [2] * made[-1][0]


@pytest.mark.parametrize(
    "rows",
    [
        "bo@x.example,1,2024-03-01T11:00:00Z\nbo@x.example,0,2024-03-01T10:00:00Z\n",
        "bo@x.example,0,2024-03-01T10:00:00Z\nbo@x.example,1,2024-03-01\n",
        "bo@x.example,0,2024-03-01T10:00:00Z\nbo@x.example,1,\n",
        "bo@x.example,0,2024-03-01 18:00\nbo@x.example,1,2024-03-01T10:00:00Z\n",  # typed east of UTC
        "bo@x.example,0,2024-03-01T15:00:00Z\nbo@x.example,1,2024-03-01 10:30\n",  # and west of it
        "bo@x.example,0,2024-03-02T01:00:00Z\nbo@x.example,1,2024-03-01\n",
        "bo@x.example,1,2024-03-05T01:00:00Z\nbo@x.example,0,2024-03-01\n",
        "bo@x.example,1,01/03/2024\nbo@x.example,0,13/02/2024\n",
        "bo@x.example,0,01/02/2024\nbo@x.example,1,01/03/2024\n",
    ],
)
def test_decisions_edited_in_a_spreadsheet(path, rows):
    assert resolved(path, rows, read_decisions) == ([2], [], [])


def test_a_date_that_leaves_the_order_open_is_refused(path):
    with pytest.raises(TagError, match="line 2: the date '01/02/2024'"):
        resolved(path, "bo@x.example,0,01/02/2024\nbo@x.example,1,02/01/2024\n", read_decisions)


def test_real_label_files(shared):
    assert [label.subject for label in read_labels(shared / "enron" / "implicated.csv")] == [True] * 27
    assert sum(label.subject for label in read_labels(shared / "spamassassin" / "labels.csv")) == 46
