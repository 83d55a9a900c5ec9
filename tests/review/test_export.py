import csv
import hashlib
import subprocess
from pathlib import Path

import pytest

from tag_case.results.matters import export_matter
from tag_core.base.errors import TagError
from tag_core.review.export import export


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_originals_and_attachments_are_numbered_by_date_and_hashed(case, tmp_path):
    review, out = case.start(query="falcon"), tmp_path / "out"
    review.mark(case.rows("hostile", "deal3"), "hot", note="<b>mine</b>")
    review.mark(case.rows("deal1"), "relevant")
    review.mark(case.rows("usual1"), "irrelevant")
    review.matters.log_query("osprey", 6)
    review.matters.log_query("elsewhere", 0, "another matter")
    assert not export_matter(case.dataset, review, out).warnings
    listed = table(out / "messages.csv")
    assert [row["sources"] for row in listed] == ["deal1.eml", "deal3.eml", "hostile.eml"]
    for row in listed:
        original = Path("mail", row["sources"]).read_bytes()
        assert (out / row["file"]).read_bytes() == original and row["sha256"] == hashlib.sha256(
            original
        ).hexdigest()
    (attached,) = table(out / "attachments.csv")
    assert (
        attached["file"] == "originals/M0003-01-ledger.txt"
        and b"narwhal" in (out / attached["file"]).read_bytes()
    )
    page = (out / "chronology.html").read_text()
    assert "&lt;b&gt;mine" in page and "<script>" not in page and "\x1b" not in page
    assert listed[2]["subject"].startswith("'=") and len(table(out / "marks.csv")) == 4
    assert [row["query"] for row in table(out / "queries.csv")] == ["falcon", "osprey"]
    assert "no recall figure" in (out / "recall.txt").read_text()
    subprocess.run(["sha256sum", "-c", "--quiet", "SHA256SUMS"], cwd=out, check=True)


@pytest.mark.parametrize("where", ["m", "other"])
def test_privileged_words_appear_nowhere_not_even_through_later_mail(case, tmp_path, where):
    reviews, out = {name: case.start(name) for name in ("m", "other")}, tmp_path / "out"
    held = ["Okapi", "reply", "pasted", "passed"]
    reviews["m"].mark(case.rows("question", "later"), "relevant")
    reviews["m"].mark(case.rows(*held), "hot", note="gnu")
    reviews[where].mark(case.rows("Okapi"), privileged=True)
    export_matter(case.dataset, reviews["m"], out)
    assert [row["sources"] for row in table(out / "messages.csv")] == ["question.eml", "later.eml"]
    assert [row["message"] for row in table(out / "withheld.csv")] == case.collection.ids_of(case.rows(*held))
    everything = b"".join(
        path.name.encode() + path.read_bytes() for path in out.rglob("*") if path.is_file()
    ).lower()
    assert not [word for word in (b"zebra", b"okapi", b"quagga", b"gnu", b"memo.txt") if word in everything]

    reviews["m"].mark(case.rows("passed"), privileged=False)
    assert export_matter(case.dataset, reviews["m"], tmp_path / "again").produced == 3


def test_a_changed_source_gives_the_text_and_says_so(case, tmp_path):
    review = case.start(like=("deal1.eml",))
    Path("mail/deal1.eml").write_text("From: other@x.com\nTo: ann@x.com\nSubject: forged\n\nforged")
    assert export_matter(case.dataset, review, tmp_path / "out").without_original == 1
    (row,) = table(tmp_path / "out" / "messages.csv")
    assert "changed" in row["problem"] and "falcon hedge" in (tmp_path / "out" / row["file"]).read_text()


def test_an_export_neither_overwrites_nor_half_writes(case, tmp_path, monkeypatch):
    review, out = case.start(like=("deal1.eml",)), tmp_path / "to" / "out"
    for taken in ("params.yaml", "mail", "mail/new", "data/case/new", "matters/new", "."):
        with pytest.raises(TagError):
            export_matter(case.dataset, review, Path(taken))
    monkeypatch.setattr(export, "_write_sums", lambda folder: (folder / "no" / "such").touch())
    with pytest.raises(TagError, match="nothing was exported"):
        export_matter(case.dataset, review, out)
    monkeypatch.setattr(export, "_write_sums", lambda folder: (out / "theirs").mkdir(parents=True))
    assert not list(out.parent.iterdir())
    with pytest.raises(TagError, match="nothing was exported"):
        export_matter(case.dataset, review, out)
    assert [path.name for path in out.parent.rglob("*")] == ["out", "theirs"]
