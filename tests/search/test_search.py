import csv
import io
import re
import subprocess
import sys

import pytest


def subjects(printed):
    return re.findall(r"^    Subject: (.*)$", printed, re.MULTILINE)


def table(printed):
    return list(csv.DictReader(io.StringIO(printed)))


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (["raptor"], ["From outside", "Side deal", "RE: Side deal", "Undated raptor"]),
        (["raptor hedge off"], ["Side deal", "RE: Side deal"]),
        (["books", "SAY"], ["From outside"]),
        (["don't tell RENÉE (50% + fees)"], ["Valuation", "Again"]),
        (["r.ptor"], []),
        (["cake", "OR", "cayman"], ["Figures", "To everyone"]),
        (["cake OR cayman", "--since", "2024-02-13"], ["To everyone"]),
        (["cake OR cayman", "from:ann"], ["Figures"]),
        (["from:boss raptor"], ["RE: Side deal"]),
        (["from:Greg Whalley"], ["From outside"]),
        (["subject:deal side", "raptor"], []),
        (["agreed and quietly"], ["RE: Side deal"]),
        (["raptor", "--since", "2024-01-11", "--until", "2024-01-11"], ["Side deal"]),
        (["raptor", "--until", "2024-01-11 11:00"], ["From outside"]),
        (["raptor", "--person", "Archer, Bob"], ["Undated raptor"]),
        (["--person", "OUT@y.org"], ["From outside"]),
        (["--person", "boss@x.com", "--person", "bob@x.com", "--until", "2024-02"], ["Valuation"]),
    ],
)
def test_keywords_and_filters(tag, words, found):
    printed = tag("search", *words, "--order", "oldest")
    assert subjects(printed) == found
    assert f"Found {len(found)} message" in printed


def test_the_limit_and_the_place_of_a_match_are_stated(tag):
    assert "Found 4 messages among 13. These are the best 1;" in tag("search", "raptor", "--limit", "1")
    assert "Only mail of bob@x.com" in tag("search", "--person", "bob")
    assert "archer stands for ann@x.com, bob@x.com" in tag("search", "from:archer")
    assert "Quoted text: > Keep the Raptor" in tag("search", "raptor")
    assert "Attachment ledger_2024.xls: Transfers to the Cayman" in tag("search", "cayman")


def test_csv_is_the_table_alone(tag, case):
    (row,) = table(tag("search", "from:ann", "hedge", "--csv", "--limit", "0"))
    assert list(row)[:5] == ["message", "date", "sender", "subject", "sources"]
    assert (row["message"], row["date"]) == (case.messages[1]["message"], "2024-01-11T12:00:00Z")
    assert tag("search", "absent", "--csv").count("\n") == 1
    months = table(tag("search", "raptor", "--count", "month", "--csv"))
    assert [list(row.values()) for row in months] == [["2024-01", "3"], ["undated", "1"]]
    assert "4  ann@x.com  Ann Archer" in tag("search", "raptor", "--count", "person")


def test_searches_are_logged_and_marks_filter_them(tag, case):
    tag("search", "hedge OR cake", "--since", "2024")
    assert "(hedge OR cake) date:2024..,4," in (case.root / "matters/case.queries.csv").read_text("utf-8-sig")
    tag("matter", "add", "deal", "--query", "hedge")
    tag("mark", "--matter", "deal", "hot", case.messages[1]["message"])
    assert subjects(tag("search", "hedge", "is:marked")) == ["Side deal"]


def test_mail_stays_text(tag, case):
    name = case.messages[-1]["message"]
    for words in (["needle"], ["pin", "--full"], ["pin", "--csv"], ["--show", name, "--full"]):
        assert "owned" in (printed := tag("search", *words))
        assert not set("\x1b\x07\x9b\u202e") & set(printed)
    assert table(tag("search", "needle", "--csv"))[0]["subject"].startswith("'=cmd")


def test_meaning_and_likeness(tag, case):
    assert subjects(tag("search", "--meaning", "keep the hedge off the books"))[0] == "Side deal"
    assert "Side deal" not in subjects(tag("search", "--meaning", "hedge", "--since", "2024-02-01"))
    assert set(subjects(tag("search", "--meaning", "hedge", "is:bulk"))) == {"To everyone", "Newsletter"}
    either = subjects(tag("search", "--meaning", "hedge", "subject:lunch", "OR", "subject:again"))
    assert set(either) == {"Lunch", "Again"}
    valuation, outside = case.messages[2], case.messages[9]
    like = subjects(tag("search", "--like", valuation["message"][:8]))
    assert like[0] == "Again"
    assert "Valuation" not in like
    assert subjects(tag("search", "--like", outside["sources"][0]))[0] == "Side deal"


def test_meaning_covers_attached_documents(tag):
    rows = table(tag("search", "--meaning", "transfers to a Cayman account", "--csv"))
    assert (rows[0]["subject"], rows[0]["place"]) == ("Figures", "attachment ledger_2024.xls")
    assert [row["subject"] for row in rows].count("Figures") == 1
    assert "Figures" not in subjects(tag("search", "--meaning", "Cayman account -from:ann"))


def test_show_prints_quoted_text_attachments_thread_and_copies(tag, case):
    assert "> > hedge off the books" in tag("search", "--show", case.messages[0]["message"])
    thread = tag("search", "--show", "f0" * 12).partition("Thread of 2 messages")[2]
    assert re.search(r"\* \w+  2024-01-11 .* Side deal\n +\w+  2024-01-12 .* RE: Side deal", thread)
    printed, (archive, _) = tag("search", "--show", "mail/bob-a/inbox/0"), case.messages[4]["attachments"]
    for part in ("1,234 bytes", archive["members"][0]["sha256"], "No text: encrypted", "bob-a/inbox/0"):
        assert part in printed
    assert "Cayman" not in printed
    assert "| Transfers to the Cayman" in tag("search", "--show", "mail/bob-a/inbox/0", "--full")


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ([" "], "give words"),
        (["--meaning"], "needs the words"),
        (["a", "--like", "b"], "not both"),
        (["a", "--since", "01/02/2024"], "not one certain day"),
        (["a", "--since", "2024-02-01", "--until", "2024-01-31"], "is after"),
        (["a", "--limit", "-1"], "takes a count"),
        (["a", "--person", "nobody@x.com"], "no address in the mail"),
        (["--like", "ffffffff"], "no message matches"),
        (["a", "--meaning", "--count", "month"], "by keyword"),
        (["a", "--person", "archer"], "several people"),
        (["(a"], "never closed .character 1"),
    ],
)
def test_a_bad_search_names_its_fault(tag, words, fault):
    assert re.fullmatch(f"tag: error: .*{fault}.*", tag("search", *words))


def test_meaning_needs_text_and_the_same_encoder(tag, made, tmp_path, monkeypatch):
    bare = made.make_case(tmp_path, [made.message("1", ["2"], day=None)])
    assert "no text is embedded" in tag("search", "--meaning", "x", inside=bare)
    monkeypatch.setattr("tag_core.embed.model_files.fingerprint", lambda settings: "other")
    assert "another encoder" in tag("search", "--meaning", "x")


def test_the_commands_import_nothing_heavy_until_they_run():
    code = "import sys, tag_case.commands.search, tag_case.commands.explain; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "tag_case.commands.search" in loaded
    assert not {"numpy", "pyarrow", "pydantic", "jinja2"} & set(loaded)


def test_a_keyword_search_runs_without_pandas_or_torch(case):
    code = "import sys, tag_case.cli as cli; cli.main(); print(*sys.modules)"
    words = ["search", "raptor", "--person", "ann@x.com", "--since", "2024-01-01"]
    printed = subprocess.check_output([sys.executable, "-c", code, *words], cwd=case.root, text=True)
    assert "Found 3 messages" in printed
    assert not {"pandas", "torch"} & set(printed.split())
