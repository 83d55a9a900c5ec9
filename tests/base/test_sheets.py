import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.errors import TagError
from tag_core.base.logs import append_rows
from tag_core.base.sheets import as_csv, read_sheet, write_sheet
from tests.packing import workbook

COLUMNS = ["person", "label"]


def read(tmp_path, content, **options):
    path = tmp_path / "sheet.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sheet(path, COLUMNS, **options)


@pytest.mark.parametrize(
    "content",
    [
        "person,label\nann,1\nbob,0\n",
        "\ufeffPerson;LABEL \r\nann;1\r\nbob;0",
        "person\tlabel\rann\t1\rbob\t0\r",
        "sep=;\nperson;label;\nann;1;\n;;\n  \nbob;0;\n;;\n",
        'Our list, March\n\nlabel, note, person\n1, "a, b", ann\n0, "x\ny", bob\n',
        "```csv\nperson,label,note\nann,1\n# checked\nperson,label,note\nbob,0\n```\n",
    ],
)
def test_saved_forms_read_alike(tmp_path, content):
    assert [(row["person"], row["label"]) for row in read(tmp_path, content)] == [("ann", "1"), ("bob", "0")]


def test_a_row_knows_its_first_line(tmp_path):
    rows = read(tmp_path, 'Title\nperson,label,note\n\nann,1,"a\nb"\nbob,0,\n')
    assert [row.line for row in rows] == [4, 6]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ann,1\n", "needs a header row `person,label`"),
        ("person,label,Label\nann,1,0\n", "two columns named label"),
        ("label,person\n1,Lee, Ann\n", "line 2 has more cells"),
        ('person,label,note\nann,1,"open\nbob,0,\n', "line 2 has a stray double quote"),
        ("person,label\nann,1\nTotal,1\n", "line 3 is a row of totals"),
        ('person,label,note\nann,1,"open\nbob,0,5"\n', "line 2 has a stray double quote"),
        (workbook(Old=[COLUMNS], New=[COLUMNS]), "sheets Old and New"),
        ("ann,1\nperson,label\nbob,0\n", "line 1 is above the header"),
    ],
    ids=lambda value: value[:12],
)
def test_faults_are_named(tmp_path, content, cause):
    with pytest.raises(TagError, match=cause):
        read(tmp_path, content, is_data=lambda row: row["label"] == "1")


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    cells = ["=1+1", "+44", "-x", "@a", "\t=1", -1.5, np.int64(-2), np.float64(-0.5), float("nan"), None]
    write_sheet(tmp_path / "out.csv", list("abcdefghij"), [cells])
    written = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1]
    assert written == ["'=1+1", "'+44", "'-x", "'@a", "'\t=1", "-1.5", "-2", "-0.5", "", ""]


@given(st.text("'=+-@\",;\r\n aé", max_size=8))
def test_written_text_reads_back(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("sheet") / "out.csv"
    write_sheet(path, COLUMNS, [["ann", text + "x"]])
    assert [row["label"] for row in read_sheet(path, COLUMNS)] == [(text + "x").strip()]


def test_excel_is_told_of_text_beyond_ascii(tmp_path):
    for name, start in [("zoë", b"\xef\xbb\xbfperson"), ("ann", b"person")]:
        write_sheet(tmp_path / "out.csv", COLUMNS, [[name, 1]])
        assert (tmp_path / "out.csv").read_bytes().startswith(start)


@pytest.mark.parametrize("codec", ["cp1252", "utf-16", "utf-16-le", "utf-8-sig"])
def test_encodings_that_excel_saves(tmp_path, codec):
    assert read(tmp_path, "person\tlabel\r\nZoë Müller\t1\r\n".encode(codec))[0]["person"] == "Zoë Müller"


def test_a_workbook_is_read_and_never_overwritten(tmp_path):
    book = workbook(
        About=[["Our list"]], People=[["March"], ["Person", "Label"], ["Lee, Ann", 1], [12345, False]]
    )
    assert [(row.line, row["person"], row["label"]) for row in read(tmp_path, book)] == [
        (3, "Lee, Ann", "1"),
        (4, "12345", "False"),
    ]
    with pytest.raises(TagError, match="is a workbook"):
        append_rows(tmp_path / "sheet.csv", [{"person": "bo", "label": 1}], COLUMNS)
    assert (tmp_path / "sheet.csv").read_bytes() == book
    assert as_csv(tmp_path / "sheet.csv", COLUMNS).splitlines()[1:3] == [b"Person,Label", b'"Lee, Ann",1']
