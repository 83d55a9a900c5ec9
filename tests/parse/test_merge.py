import random
import tarfile
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tag_core.base import disk_sort
from tag_core.parse import merge
from tag_core.read import read_source

START = datetime(2012, 4, 2, 9, tzinfo=UTC)
NOTICE = (
    "Diese Nachricht ist vertraulich und nur für den Empfänger bestimmt. Wer sie irrtümlich\n"
    "erhält, möge sie löschen und den Absender verständigen."
)


def after(hours):
    return format_datetime(START + timedelta(hours=hours))


def test_copies_become_one_message(mail, saved, parsed):
    first = {
        "ann/sent/1": mail("Sell it all", Bcc="cy@x.com", Message_ID="<1@x>"),
        "bo/in/1": mail("Sell  it\nall"),
    }
    result = parsed(saved({"in/7": mail("Sell it all", Date=after(3))}), saved(first))
    (message,) = result.messages
    assert (message["date"], message["bcc"]) == (START, ["cy@x.com"])
    assert message["sources"] == ["b/ann/sent/1", "b/bo/in/1", "a/in/7"]
    assert [(source["kept"], source["duplicates"]) for source in result.intake["sources"]] == [(0, 1), (1, 1)]


@pytest.mark.parametrize(
    ("copies", "messages"),
    [
        ({"a": [0], "b": [5.5]}, 1),
        ({"a": [0], "b": [14]}, 1),
        ({"a": [0, 14]}, 2),
        ({"a": [0], "b": [0.25]}, 2),
        ({"a": [0, 24, 47]}, 3),
        ({"a": [0, 24, 48], "b": [10, 34, 58]}, 3),
        ({"a": [0, 1, 2, 3]}, 4),
    ],
)
def test_shifted_zones_are_copies_and_regular_reports_are_not(mail, saved, parsed, copies, messages):
    files = {f"{folder}/{hour}": mail(Date=after(hour)) for folder, hours in copies.items() for hour in hours}
    assert len(parsed(saved(files)).messages) == messages


@pytest.mark.parametrize(
    "change", [{"To": "cy@x.com"}, {"From": "cy@x.com"}, {"Subject": "Other"}, {"body": "Hello\n> no"}]
)
def test_other_content_is_another_message(mail, saved, parsed, change):
    assert len(parsed(saved({"1": mail(), "2": mail(**change)})).messages) == 2


def test_repeated_rows_are_events_and_a_repeated_table_is_not(saved, parsed):
    table = b"from,to\na,b\na,b\nb,c\n"
    result = parsed(saved({"calls.csv": table, "copy.csv": table}))
    assert (len(result.messages), len(result.edges), result.intake["duplicates"]) == (3, 3, 3)


def test_each_recipient_has_one_edge(mail, saved, parsed):
    result = parsed(saved({"1": mail(Cc="cy@x.com, bo@x.com", Bcc="cy@x.com, di@x.com"), "2": mail(To=None)}))
    assert len(result.messages) == 2
    edges = [(edge["source"], edge["target"], edge["kind"]) for edge in result.edges]
    assert edges == [
        ("ann@x.com", f"{name}@x.com", kind) for name, kind in (("bo", "to"), ("cy", "cc"), ("di", "bcc"))
    ]


def test_a_report_joins_each_pair_once(saved, parsed):
    people = "".join(f'<person id="{name}"/>' for name in "cab")
    result = parsed(
        saved({"r.xml": f"<reports><report><text>Met</text>{people}</report></reports>".encode()})
    )
    assert [edge["source"] + edge["target"] + edge["kind"] for edge in result.edges] == [
        "abreport",
        "acreport",
        "bcreport",
    ]


def test_a_recurring_notice_leaves_the_text_and_a_form_letter_does_not(mail, saved, parsed):
    def messages(opening):
        files = {str(n): mail(f"{opening.format(n)}\n\n{NOTICE}", Subject=f"Matter {n}") for n in range(5)}
        return parsed(saved(files)).messages

    assert {message["quoted"] for message in messages("Wir liefern morgen {} Kisten.")} == {NOTICE}
    assert {message["quoted"] for message in messages("Lieber Kunde {},")} == {""}


def test_half_a_surrogate_pair_can_be_stored(mail, saved, parsed):
    (message,) = parsed(saved({"1": mail("a+2AA-b", Content_Type="text/plain; charset=utf-7")})).messages
    assert message["text"] == "a?b"


def test_outputs_depend_on_neither_workers_nor_file_order(mail, saved, parsed, monkeypatch, tmp_path):
    files = {
        f"{n % 7}/{n}": mail(f"Text {n % 90}", Date=after(n % 2 * 3), Bcc=f"p{n % 4}@x.com")
        for n in range(300)
    }
    folder = saved(files)
    with tarfile.open(tmp_path / "shuffled.tar", "w") as archive:
        for name in random.Random(0).sample(list(files), len(files)):
            archive.add(folder / name, name)
    monkeypatch.setattr(merge, "ROW_GROUP", 16)
    monkeypatch.setenv("TAG_WORKERS", "1")
    plain = parsed(folder)
    monkeypatch.setenv("TAG_WORKERS", "2")
    monkeypatch.setattr(read_source, "_SHARD_BYTES", 5000)
    monkeypatch.setattr(disk_sort, "RUN_BYTES", 1)
    spread = parsed(tmp_path / "shuffled.tar")
    assert len(plain.messages) == 90
    for name in ("messages.parquet", "edges.parquet", "skipped.parquet"):
        assert (plain.folder / name).read_bytes() == (spread.folder / name).read_bytes()


def test_a_draft_links_nobody_unless_it_was_also_sent(mail, saved, parsed):
    files = {"1": mail("Never", X_Unsent="1"), "2": mail(X_Unsent="1"), "3": mail(Date=after(1))}
    result = parsed(saved({**files, "4": mail("Nameless", X_Unsent="1", From=None)}))
    assert {message["text"]: message["draft"] for message in result.messages} == {
        "Never": True,
        "Hello": False,
        "Nameless": True,
    }
    assert len(result.edges) == 1


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_a_real_separator_splits_an_mbox(mail, saved, parsed, end):
    bodies = ["From 8:15 to 9:00 in 2012\nPlace: here\n>From me", "From now\nNote: this"]
    box = b"".join(b"From ann at x.com  Mon Apr  2 09:00:00 2012\n" + mail(body) + b"\n" for body in bodies)
    messages = parsed(saved({"box": box.replace(b"\n", end.encode())})).messages
    assert sorted(message["text"] for message in messages) == [body.replace(">", "") for body in bodies]
