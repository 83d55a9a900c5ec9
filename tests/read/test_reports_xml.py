import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tag_core.base.errors import TagError
from tag_core.read.formats.xml.reports import read_reports
from tag_core.read.formats.xml.settings import XmlSettings
from tag_core.read.reader import Copy, Remark, Skipped, SourceFile

ROSTER = """<roster>
  <person id="P1"><name>Ann Lee</name><alias>Will</alias></person>
  <person id="P2" name="Ann Lee-Roe"/> <person id="P3" name="Bo Ek"/> <person id="P4" name="李明"/>
  <person id="P5" name="Cy Oh"/> <person id="P6" name="Cy Oh"/>
</roster>"""


def read(content, **settings):
    data = content.encode() if isinstance(content, str) else content
    return list(read_reports(SourceFile("r.xml", "r.xml", data, io.BytesIO(data)), XmlSettings(**settings)))


def test_tagged_people():
    first, second = read(
        f"""<case xmlns="urn:x">{ROSTER}<report id="R1" date="31 Jan 2024"><title>Meeting</title>
        <text><p><person ref="P1">Lee</person>'s car met <person>Bo Ek</person>.</p><p>So did
        <person>Di Um</person>.</p></text></report><report>Nothing seen.</report></case>"""
    )
    assert first == Copy(
        "r.xml#R1",
        None,
        ("p1", "p3", "di um"),
        date=datetime(2024, 1, 31, tzinfo=UTC),
        subject="Meeting",
        text="Lee's car met Bo Ek. So did Di Um.",
        to_header='"Ann Lee" <p1>; "Bo Ek" <p3>; "Di Um" <di um>',
    )
    assert second == Skipped("r.xml#2", "report that names nobody")


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("ANN\n LEE's aide met bo ek.", ("p1", "p3")),
        ("Ann Lee-Roe will meet Bo Ek", ("p2", "p3")),
        ("Will saw Bo Ekman, and Bo. Ek left.", ("p1",)),
        ("Bo Ek见了李明先生", ("p3", "p4")),
    ],
)
def test_people_matched_from_the_roster(text, people):
    assert [report.to for report in read(f"<case><report>{text}</report>{ROSTER}</case>")] == [people]


def test_a_shared_name_links_neither_bearer():
    report, skipped = read(f"<case>{ROSTER}<report>Cy Oh met Bo Ek</report></case>")
    assert (report.to, skipped.detail) == (("p3",), "cy oh")


def test_another_schema():
    (report,) = read(
        '<db><doc><meta on="01/02/2024"/><who n="7"/><who n="8"/><story>Met.</story></doc></db>',
        report="doc",
        date="meta/@on",
        date_order="day_first",
        text="x:story",
        person="who",
        person_id="@n",
    )
    assert (report.to, report.text, report.date.month) == (("7", "8"), "Met.", 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<a><report></a>", "malformed XML: mismatched tag: line 1"),
        ('<?xml version="1.0" encoding="nope"?><a/>', "malformed XML"),
        ('<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>', "declares XML entities"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "absent.txt">]><a>&x;</a>', "declares XML entities"),
        ('<!DOCTYPE a SYSTEM "absent.dtd"><a>&x;</a>', "undefined entity"),
        ("<a>" * 300, "nested more than 200"),
        ("<a>" + " " * 2**20, "over 1 MB"),
        ("<a><doc/></a>", "set parse.xml.report"),
        ("<report>Ann</report>", "names no people"),
        ('<report date="01/02/2024"><person>A</person></report>', "r.xml#1.*parse.xml.date_order"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(content, cause):
    with pytest.raises(TagError, match=cause):
        read(content, max_mb=1)


def test_one_bad_date_never_costs_the_other_reports():
    dated = '<report date="{}"><person>A</person></report>'.format
    remark, first, second = read(f"<a>{dated('2024-02-30')}{dated('2024-02-01')}</a>")
    assert (first.date, second.date.day) == (None, 1) and "r.xml#1" in remark.text


def test_a_crowded_report_is_skipped():
    (skipped,) = read("<report><person>A</person><person>B</person></report>", max_people=1)
    assert "max_people" in skipped.reason


@pytest.mark.parametrize("path", ["/report", "a[", "a[@]"])
def test_a_bad_path_is_refused(path):
    with pytest.raises(ValidationError, match="not a path"):
        XmlSettings(report=path)


@given(st.integers(0, 400), st.integers(0, 9), st.binary(max_size=4))
def test_damage_gives_reports_or_a_named_fault(start, length, noise):
    whole = f'<case>{ROSTER}<report date="2024-01-31">Bo Ek met Ann Lee</report></case>'.encode()
    try:
        found = read(whole[:start] + noise + whole[start + length :])
    except TagError:
        return
    assert all(isinstance(item, Remark | Skipped) or item.to for item in found)
