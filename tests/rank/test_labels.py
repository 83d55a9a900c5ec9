from datetime import UTC, datetime

import pyarrow as pa
import pytest

from tag_core.base.errors import TagError
from tag_core.rank.decisions import append_decision, read_decisions, start_decisions
from tag_core.rank.labels import read_labels, resolve_labels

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


def test_the_latest_decision_wins_across_addresses(path):
    start_decisions(path)
    assert read_decisions(path) == []
    append_decision(path, "ann@x.example", True, "=see\nmail")
    append_decision(path, "+4412", False, date=datetime(2020, 1, 1, 9, tzinfo=UTC))
    append_decision(path, "+4412", True)
    append_decision(path, "a.lee@x.example", False)
    start_decisions(path)
    assert resolved(path, None, read_decisions) == ([0], [1], [])


@pytest.mark.parametrize(
    "rows",
    [
        "bo@x.example,1,2024-03-01T11:00:00Z\nbo@x.example,0,2024-03-01T10:00:00Z\n",
        "bo@x.example,0,2024-03-01T10:00:00Z\nbo@x.example,1,2024-03-01\n",
        "bo@x.example,0,2024-03-01T10:00:00Z\nbo@x.example,1,\n",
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
