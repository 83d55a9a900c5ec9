from pathlib import Path

import pytest

from tag_case.notebook import open_case


def test_a_matter_from_start_to_export(case, monkeypatch):
    tag, table = case.tag, case.table
    assert "matches 6 of them" in tag("matter", "add", "--query", "osprey", "deal", "--until", "2024-03")
    offered = table("next", "--matter", "deal", "--limit", 6)
    assert list(offered[0])[:5] == ["message", "date", "sender", "subject", "sources"]
    assert "provisional" in tag("next") and "osprey" in tag("next")
    tag("mark", "--matter", "deal", "hot", "--note", "the key", offered[0]["message"][:12])
    tag("mark", "irrelevant", offered[0]["message"])
    assert "1 relevant (1 hot)" in tag("mark", "undo")
    assert "6 relevant (1 hot)" in tag("mark", "relevant", *(row["sources"] for row in offered[1:]))
    people = table("people", "--matter", "deal", "--limit", 2)
    assert list(people[0])[: len(usual := list(table("people")[0]))] == usual
    assert {row["person"] for row in people} == {"ann@x.com", "bob@x.com"}
    assert people[0]["exhibits"].startswith(offered[0]["message"]) and "hot" in tag(
        "people", "--matter", "deal"
    )
    assert "Nothing was drawn" in tag("sample") and "no recall figure" in tag("recall")
    drawn = table("sample", "--matter", "deal", "--size", 40)
    assert len(drawn) == 40 and table("next", "--sample", "--limit", 0) == drawn
    tag("mark", "irrelevant", *(row["message"] for row in drawn))
    assert "with 95% confidence" in tag("recall", "--matter", "deal") and "46 of" in tag("matter")
    assert len(open_case().matter("deal").marks()) == 46
    monkeypatch.chdir("matters")
    assert "Exported 6 messages" in tag("export", "--matter", "deal", "../out")
    assert Path("out/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("mark hot deal1.eml nothing.eml", "no message matches"),
        ("mark hot", "give the messages"),
        ("mark note deal1.eml", "nothing to record"),
        ("next --matter other", "the matters are m"),
        ("next --limit -1", "--limit"),
        ("sample --size 0", "at least 1"),
        ("matter add m", "already"),
        ("matter edit m --since 01/02/2024", "not one certain day"),
        ("matter edit m --since 2024-02 --until 2024-01", "is after"),
        ("export out", "nothing in the matter"),
    ],
)
def test_a_mistake_is_one_line_and_records_nothing(case, words, fault):
    review = case.start()
    assert fault in (told := case.tag(*words.split())) and "\n" not in told
    assert [path.name for path in review.matters.folder_of("m").iterdir()] == ["matter.json"]
