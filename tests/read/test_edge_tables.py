import gzip
import io
import json
import re
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.errors import TagError
from tag_core.read.formats.tables import batches, edge_tables
from tag_core.read.formats.tables.settings import TableSettings
from tag_core.read.reader import HEAD_BYTES, Events, RawMail, Remark, Skipped, SourceFile
from tests.packing import workbook

WHEN = datetime(2024, 1, 31, 14, 30, tzinfo=UTC)
CLEAN = {"sender": "ann@x.example", "to": ["bo@x.example", "cy@x.example"], "date": WHEN, "text": "Hi, all"}


def items(content, name="log.csv", is_source=True, **settings):
    data = content.encode() if isinstance(content, str) else content
    file = SourceFile(name, name, data[:HEAD_BYTES], io.BytesIO(data), is_source)
    assert edge_tables.recognises(file)
    return list(edge_tables.read_table_file(file, TableSettings(**settings)))


def rows(*args, **options):
    return [
        row for item in items(*args, **options) if isinstance(item, Events) for row in item.rows.to_pylist()
    ]


def links(*args, **options):
    return [(row["sender"], target) for row in rows(*args, **options) for target in row["to"]]


def parquet(**columns):
    sink = io.BytesIO()
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'from,to,date,text\nann@x.example,"bo@x.example, cy@x.example",2024-01-31 14:30,"Hi, all"'),
        (
            "a.csv",
            "\ufeffChat export\r\n\r\nBody;Source;Sender;Recipients;Date;Time\r\n"
            "Hi, all;chat;Ann <ANN@x.example>;bo@x.example|cy@x.example;31.01.2024;14:30\r\n;;;;;\r\n",
        ),
        (
            "a.tsv",
            "From: (Name)\tFrom: (Address)\tTo: (Address)\ttimestamp\tmessage\n"
            "Ann\tann@x.example\t['bo@x.example', 'cy@x.example']\t1706711400\tHi, all\n",
        ),
        (
            "a.jsonl",
            json.dumps(
                {
                    "From": {"name": "Ann", "email": "ann@x.example"},
                    "to": CLEAN["to"],
                    "sentAt": "2024-01-31T15:30:00+01:00",
                    "body": "Hi, all",
                }
            ),
        ),
        (
            "a.dat",
            "þIDþ¶þEMAIL FROMþ¶þTOþ¶þDATESENTþ¶þTIMERCVDþ¶þTIMESENTþ¶þExtracted Textþ\r\n"
            "þX1þ¶þann@x.exampleþ¶þbo@x.example®cy@x.exampleþ¶"
            "þ01/31/2024þ¶þ9:00þ¶þ2:30 PMþ¶þHi, allþ\r\n".encode("cp1252").replace(b"\xb6", b"\x14"),
        ),
        (
            "trace.csv",
            "origin_timestamp_utc,sender_address,recipient_status,text\r\n2024-01-31T14:30:00.0000000Z,"
            'ann@x.example,"bo@x.example##Receive, Deliver;cy@x.example##Receive, Fail","Hi, all"'.encode(
                "utf-16-le"
            ),
        ),
        (
            "trace.csv",
            "#TYPE Trace\nMessageId,Received,SenderAddress,RecipientAddress,Body\n"
            '<1@x>,1/31/2024 2:30:00 PM,ann@x.example,bo@x.example,"Hi, all"\n'
            '<1@x>,1/31/2024 2:30:01 PM,ann@x.example,cy@x.example,"Hi, all"\n',
        ),
        (
            "a.csv",
            "from,Recipient 1,Recipient 2,Recipient 3,date,time,text\n"
            'ann@x.example,bo@x.example,,cy@x.example,1/31/2024 12:00:00 AM,1899-12-30 14:30,"Hi, all"\n',
        ),
        (
            "a.xlsx",
            workbook(
                Notes=[["From the vendor"]],
                Calls=[
                    [],
                    ["From", "To", "Date", "Text"],
                    [CLEAN["sender"], "\n".join(CLEAN["to"]), "2024-01-31 14:30", "Hi, all"],
                ],
            ),
        ),
        ("a.parquet", parquet(source=[CLEAN["sender"]], target=[CLEAN["to"]], date=[WHEN], text=["Hi, all"])),
    ],
    ids=lambda value: value[:5],
)
def test_one_message_in_every_form(name, content):
    (row,) = rows(content, name)
    assert {key: row[key] for key in CLEAN} == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        "0 1\n1  2\n",
        "# From\tTo\n0\t1\n\n1\t2 # last\n",
        "0,1\r\n1,2",
        "source target weight\n0 1 0.5\n1  2 3\n",
        "0.000e+00 1.000e+00\n1.000e+00 2.000e+00\n",
        "source,target\n0.0,1.0\n1,2\n",
        '"0";"1";\n1;2;\n',
    ],
)
def test_edge_lists(content):
    assert links(content, "graph.txt") == [("0", "1"), ("1", "2")]


def test_an_edge_list_of_names_keeps_its_first_row():
    assert links("Ann Bo\nBo Cy\n", "graph.txt") == [("ann", "bo"), ("bo", "cy")]
    assert links("Ann,Bo\n", edge_list=True) == [("ann", "bo")]


def test_a_stray_table_in_a_folder_is_no_edge_list():
    with pytest.raises(TagError, match="source of its own"):
        items("0 1\n1 1\n", "departments.txt", is_source=False)
    assert links("0 1\n", "edges.txt", is_source=False) == [("0", "1")]


def test_commas_part_recipients_unless_names_have_them():
    assert links('from,to\nann,"bo, cy"\n') == [("ann", "bo"), ("ann", "cy")]
    assert links('from,to\n"Lee, Ann","Roe, Bo"\n') == [("lee, ann", "roe, bo")]
    assert links("from,to\n(555) 12,u:1/u:2\n", recipient_separator="/") == [
        ("(555) 12", "u:1"),
        ("(555) 12", "u:2"),
    ]


def test_ids_lose_their_number_format():
    assert links("from;to\n12,345;1,234,567\n12 345;1,001E+03\n") == [("12345", "1234567"), ("12345", "1001")]


def test_columns_can_be_mapped_or_ignored():
    columns = {"sender": "A party", "to": "from", "date": ""}
    assert links("A-Party,From,date\n+441,+442,soon\n", columns=columns) == [("+441", "+442")]


def test_date_order_comes_from_the_column_or_the_setting():
    table = "from,to,date\na,b,01/02/2024\n"
    assert rows(table + "a,b,13/02/2024\n")[0]["date"].month == 2
    assert rows(table, date_order="month_first")[0]["date"].month == 1


def test_rows_that_give_nothing_are_listed():
    found = items("x,y\nfrom,to\n,b\na,#N/A\na,b\n")
    assert [(item.path, item.reason) for item in found if isinstance(item, Skipped)] == [
        ("log.csv#1", "row above the header"),
        ("log.csv#3", "row with no sender"),
        ("log.csv#4", "row with no recipient and no text"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "person,label\nann,1\n", "no columns for sender and recipient.*person, label"),
        ("a.csv", "", "is empty"),
        ("a.csv", "from,to,To\na,b,c\n", "two columns named to"),
        ("a.csv", "from,to,date\na,b,01/02/2024\n", "line 2: '01/02/2024'.*parse.tables.date_order"),
        ("a.csv", "from,to,date\na,b,soon\na,b,later\n", "line 2: 'soon' cannot be read"),
        ("a.csv", "from,to,date\na,b,45322\n", "line 2.*bare number"),
        ("a.csv", "from;to\n1;1,004\n", "line 2.*one id or several"),
        ("a.csv", "from,to\n1,4.47912E+11\n", "line 2.*rounded"),
        ("a.xlsx", b"PK\3\4 and no more", "cannot be read as a workbook"),
        ("a.txt", "0 1 5\n1 2 3\n", "line 1 is not a pair"),
        ("a.jsonl", '{"from": 1, "to": ' + "[" * 9999, "line 1 is not one JSON record"),
        ("a.parquet", "PAR1 and no more", "cannot be read as a Parquet table"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(name, content, cause):
    with pytest.raises(TagError, match=cause):
        items(content, name)


def told(content, name="log.csv"):
    found = items(content, name)
    return " | ".join(
        f"{item.path} {item.text if isinstance(item, Remark) else item.explanation}"
        for item in found
        if isinstance(item, Remark | Skipped)
    )


@pytest.mark.parametrize(
    ("bad", "kept", "report"),
    [
        ("x,y,2024-02-30,Hi", True, "without a date: 1, such as line 3: '2024-02-30'"),
        ("x,y,01/02/2024,Hi", True, "without a date: 1.*date_order"),
        ("x,y,2024-02-01,Hi,all", False, "#3 row that has more cells"),
        ("x,4.47912E+11,2024-02-01,Hi", False, "#3 row whose people are unclear.*rounded"),
        ("Total,2,,", False, "#3 row that is a row of totals"),
        ('x,y,2024-02-01,"Say "hi" now"', True, "stray quote: 1, such as line 3"),
        ('x,y,2024-02-01,"Never closed', True, "stray quote: 1, such as line 3.*down to line 5"),
        ('x,"y,2024-02-01,Hi', True, "stray quote: 1, such as line 3"),
    ],
)
@pytest.mark.parametrize("last", ["Bye", 'A pipe of 5"', '"Bye, now"'])
def test_one_bad_row_never_costs_the_others(bad, kept, report, last):
    table = f"from,to,date,text\na,b,2024-01-01,Hi\n{bad}\nc,d,2024-01-02,Hi\ne,f,2024-01-03,{last}\n"
    assert [row["sender"] for row in rows(table)] == ["a", *["x"] * kept, "c", "e"]
    assert re.search(report, told(table))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "0 1\n1 2 3\n4 5\n"), ("a.jsonl", '{"from":0,"to":1}\n[\n{"from":4,"to":5}')],
)
def test_one_bad_line_never_costs_the_others(name, content):
    assert links(content, name) == [("0", "1"), ("4", "5")]
    assert f"{name}#2 row that is not" in told(content, name)


@pytest.mark.parametrize("start", ["ann@x.example,bo@x.example", "ann,bo"])
def test_a_cell_of_several_lines_is_no_stray_quote(start):
    table = f'from,to,text\n{start},"Dear Bo,\nThanks, again, Ann"\n'
    assert [row["text"] for row in rows(table)] == ["Dear Bo,\nThanks, again, Ann"]
    assert "stray" not in told(table)


def test_used_and_unused_columns_are_told():
    table = "Bates,From,To,Extracted Text\nX1,a,b,TEXT\\01\\X1.txt\n"
    assert "used: from (as sender), to, extracted_text (as text); not used: bates" in told(table)
    assert "text is in another file" in told(table) and "text" not in rows(table)[0]


def test_a_workbook_keeps_its_numbers_sheets_and_rows():
    book = workbook(May=[["from", "to"], [447912345678, 2]], June=[[], ["from", "to"], [3, 4]], Key=[["x"]])
    assert [(row["path"], row["sender"]) for row in rows(book, "a.xlsx")] == [
        ("a.xlsx#May#2", "447912345678"),
        ("a.xlsx#June#3", "3"),
    ]
    assert "sheets not read, as they name no sender and recipient: Key" in told(book, "a.xlsx")


def test_batches_lose_no_row(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 3)
    assert links("".join(f"{n} {n + 1}\n" for n in range(10))) == [(str(n), str(n + 1)) for n in range(10)]


@given(
    st.sampled_from(["", "from,to,date,cc\n", "from;to\n", "file,message\n", '{"from":']),
    st.text("ab01@<>.,;\t\"'[]{}:/#- \n\r\0é", max_size=60),
)
def test_any_text_gives_rows_or_a_named_fault(start, rest):
    try:
        found = rows(start + rest)
    except TagError:
        return
    assert all(row["sender"] and all(row["to"]) for row in found)


def test_real_tables(shared):
    core = rows((shared / "email_eu_core" / "email-Eu-core.txt").read_bytes(), "email-eu-core.txt")
    assert len(core) == 25_571
    lfr = items(gzip.decompress((shared / "lfr" / "edges.csv.gz").read_bytes()))
    assert sum(item.rows.num_rows for item in lfr if isinstance(item, Events)) == 603_307
    mails = items((shared / "mail_formats" / "kaggle_file_message.csv").read_bytes())
    assert mails
    assert all(isinstance(mail, RawMail) and mail.data.startswith(b"Message-ID:") for mail in mails)
