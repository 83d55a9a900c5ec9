import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.search.messages import MessageFile
from tag_core.search.search import Filter, by_keyword


def subjects(printed):
    return re.findall(r"^    Subject: (.*)$", printed, re.MULTILINE)


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (["raptor"], ["From outside", "Side deal", "RE: Side deal", "Undated raptor"]),
        (["raptor hedge off"], ["Side deal", "RE: Side deal"]),
        (["books", "SAY"], ["From outside"]),
        (["don't tell RENÉE (50% + fees)"], ["Valuation"]),
        (["r.ptor"], []),
        (["raptor", "--since", "2024-01-11", "--until", "2024-01-11"], ["Side deal"]),
        (["raptor", "--until", "2024-01-11 11:00"], ["From outside"]),
        (["raptor", "--person", "Bob Archer"], ["Undated raptor"]),
        (["--person", "OUT@y.org"], ["From outside"]),
        (["--person", "boss@x.com", "--person", "bob@x.com"], ["Valuation"]),
    ],
)
def test_keywords_and_filters(tag, words, found):
    printed = tag("search", *words)
    assert subjects(printed) == found
    assert f"Found {len(found)} message" in printed


def test_the_limit_and_the_place_of_a_match_are_stated(tag):
    assert "Found 4 messages among 24. These are the oldest 1;" in tag("search", "raptor", "--limit", "1")
    assert "Only mail of bob@x.com" in tag("search", "--person", "bob")
    assert "Quoted text: > Keep the Raptor" in tag("search", "raptor")


@given(st.data())
def test_any_piece_of_a_message_finds_it(case, data):
    message = data.draw(st.sampled_from(case.messages))
    start = data.draw(st.integers(0, len(message["text"]) - 1))
    piece = message["text"][start : start + data.draw(st.integers(1, 40))]
    hits = by_keyword(MessageFile(case.root / "data/case/messages.parquet"), [piece.upper()], Filter(), None)
    assert message["message"] in [hit.message.message for hit in hits.shown]


def test_meaning_and_likeness(tag, case):
    assert subjects(tag("search", "--meaning", "keep the hedge off the books"))[0] == "Side deal"
    assert "Side deal" not in subjects(tag("search", "--meaning", "hedge", "--since", "2024-02-01"))
    valuation, outside = case.messages[2], case.messages[9]
    like = subjects(tag("search", "--like", valuation["message"][:8]))
    assert like[0] == "Again"
    assert "Valuation" not in like
    assert subjects(tag("search", "--like", outside["sources"][0]))[0] == "Side deal"


def test_show_prints_quoted_text_too(tag, case):
    assert "> > hedge off the books" in tag("search", "--show", case.messages[1]["message"])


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
        (["a" * 2001], "at most 2,000"),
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
