import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
import tantivy

from tag_core.base.errors import DamagedFile, TagError
from tag_core.base.store import read_table
from tag_core.search.index import MailIndex
from tag_core.search.lookup import Directory
from tag_core.search.mapped import RowFile, write_rows
from tag_core.search.messages import COLUMNS, message_of
from tag_core.search.query import term
from tag_core.search.search import Search
from tag_core.search.syntax import QueryError


def subjects(index, query, **options):
    return [message.subject for message in index.fetch(Search(index, query, **options).page("oldest").rows)]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("own:raptor", ["From outside", "Side deal"]),
        ("quoted:raptor", ["RE: Side deal"]),
        ("subject:raptor", ["Undated raptor"]),
        ("raptor* is:bulk", ["Newsletter"]),
        ("attachment:cayman see", ["Figures"]),
        ("filename:ledger*.xls", ["Figures"]),
        ('"zip ledger"', []),
        ("会議 京都", ["Lunch"]),
        ("is:bulk", ["To everyone", "Newsletter"]),
        ("is:outbound", ["Figures", "Home copy"]),
        ("is:private", ["Home copy"]),
        ("is:draft to:press@z.org", ["Unsent"]),
        ("domain:y.org", ["From outside", "Figures"]),
        ("to:*@gmail.com", ["Home copy"]),
        ('from:"Whalley, Greg"', ["From outside"]),
        ("recipients:>2", ["To everyone"]),
        ("hour:22..5", ["Valuation"]),
        ("mailbox:bob-a from:ann", ["Figures", "Undated raptor"]),
        ("thread:f0f0f0", ["Side deal", "RE: Side deal"]),
    ],
)
def test_fields_and_filters(case, query, found):
    assert subjects(case.index, query) == found


def test_a_mailbox_without_a_name_can_be_searched(made, tmp_path):
    paths = [*(f"inbox/{number}" for number in range(5)), "loose.eml"]
    index = made.make_index(
        tmp_path, [made.message("a@x.com", ["b@x.com"], sources=[path]) for path in paths]
    )
    assert Search(index, term("mailbox", "")).count() == 5


def test_marks_and_rows_narrow_a_search(case):
    marked = {"hot": ["f0" * 12, "gone"], "irrelevant": [case.messages[0]["message"]]}
    assert subjects(case.index, "marked:hot", marked=marked) == ["Side deal"]
    assert subjects(case.index, "hedge -is:marked", marked=lambda: marked) == ["From outside"]
    assert subjects(case.index, "hedge", within=[0, 2]) == ["RE: Side deal"]


def test_own_words_rank_above_quoted_text(case):
    assert case.index.fetch(Search(case.index, "keep").matches().rows)[0].subject == "Side deal"


def test_each_count_is_that_of_the_list_that_it_opens(case):
    search, people = Search(case.index, "NOT subject:lunch"), case.index.people.table["person"].to_pylist()
    counts = search.by_filter() | {term("domain", name): count for name, count in search.by_domain()}
    for role, field in (("party", "person"), ("sender", "from")):
        counts |= {term(field, people[number]): count for number, count in search.by_person(role, None)}
        assert search.by_person(role, 5) == search.by_person(role, None)[:5]
    assert search.by_domain() == search.by_domain(None)
    assert counts["domain:y.org"] == 2 and counts["from:boss@x.com"] == 4
    assert counts == {key: Search(case.index, search.query, filters=key).count() for key in counts}


def test_the_index_holds_each_message_whole(case):
    rows = [12, 0, 4, 0]
    stored = list(map(message_of, read_table(case.root / "data/case/messages.parquet", COLUMNS).to_pylist()))
    assert case.index.fetch(rows) == [stored[row] for row in rows]
    assert case.index.rows_of(["x", "f0" * 12, stored[4].message]).tolist() == [-1, 1, 4]


def test_rows_come_back_however_they_were_cut_up(tmp_path):
    table = pa.table({"n": range(23)})
    write_rows(tmp_path / "rows", table.schema, [table[:3], table[3:4], table[4:]], block=5)
    assert [row["n"] for row in RowFile(tmp_path / "rows").take([22, 4, 5, 0])] == [22, 4, 5, 0]


def test_an_open_index_outlives_its_files_and_serves_threads(case, tmp_path):
    index = MailIndex(shutil.copytree(case.index.folder, tmp_path / "index"))
    assert not list(index.folder.rglob(".*")), "opening an index must write nothing into it"
    shutil.rmtree(index.folder)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(subjects, [index] * 20, ["cayman"] * 20)) == [["Figures"]] * 20
    with pytest.raises(TagError, match="dvc repro index@"):
        MailIndex(index.folder)


def test_a_lock_written_late_does_not_spoil_the_opening(case, monkeypatch):
    opened, rmdir, index = [], os.rmdir, tantivy.Index

    def lock_then_remove(*arguments, **options):
        with suppress(FileNotFoundError):
            Path(opened[0], ".tantivy-meta.lock").touch()
        rmdir(*arguments, **options)

    monkeypatch.setattr(tantivy, "Index", SimpleNamespace(open=lambda p: opened.append(p) or index.open(p)))
    monkeypatch.setattr(os, "rmdir", lock_then_remove)
    assert len(MailIndex(case.index.folder)) == len(case.messages)


@pytest.mark.parametrize("name", ["facts.arrow", "messages.arrow", "words/meta.json", "words/*.idx"])
def test_damage_is_named(case, tmp_path, name):
    file = next(shutil.copytree(case.index.folder, tmp_path / "index").glob(name))
    file.write_bytes(file.read_bytes()[:40])
    with pytest.raises(DamagedFile):
        subjects(MailIndex(tmp_path / "index"), "raptor")


def test_a_wildcard_that_fits_too_many_words_is_the_querys_fault(made, tmp_path):
    many = " ".join(f"w{number}" for number in range(20_000))
    index = made.make_index(tmp_path, [made.message("a@x.com", ["b@x.com"], text=f"the {many}")])
    assert Search(index, "w*").count() == Search(index, '"the w0*"').count() == 1
    with pytest.raises(QueryError, match="fits too many words"):
        Search(index, '"the w*"').count()


PEOPLE = [
    {"person": "greg.whalley@x.com", "name": "Greg Whalley", "addresses": ["greg.whalley@x.com", "gw@y.org"]},
    {"person": "gp@x.com", "name": "Greg Pérez", "addresses": ["gp@x.com"]},
    {"person": "12345", "name": None, "addresses": ["12345"]},
    {"person": "li@x.cn", "name": "李小龙", "addresses": ["li@x.cn"]},
]


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("Whalley, Greg", 0),
        (" GW@y.org\u200b", 0),
        ("Someone <gw@y.org>", 0),
        ("mailto:gp@x.com", 1),
        ("perez", 1),
        ("12,345", 2),
        ("李小龙", 3),
        ("greg@x.com", None),
        ("com", None),
        ("", None),
    ],
)
def test_anyone_is_found_by_name_or_address(typed, number):
    assert Directory(pa.Table.from_pylist(PEOPLE)).find(typed) == number


def test_of_several_namesakes_the_only_one_in_scope_is_meant():
    people = pa.Table.from_pylist(PEOPLE).append_column("in_scope", [[False, True, True, True]])
    assert Directory(people).find("greg") == 1
    assert Directory(people).matching("greg").tolist() == [0, 1]


def test_a_name_that_is_not_certain_is_never_taken():
    people = Directory(pa.Table.from_pylist(PEOPLE))
    for typed, fault in (("greg", "fits several people"), ("whal", "did you mean greg.whalley@x.com")):
        with pytest.raises(TagError, match=fault):
            people.find(typed)
    assert people.suggest("gre pe").tolist() == [1]
    assert people.suggest("gw@y").tolist() == [0]
