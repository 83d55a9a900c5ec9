import gzip
import hashlib

import olefile

from tag_core.parse.settings import ParseSettings
from tag_core.read import walk
from tag_core.read.originals import fetch_dataset_originals
from tests.packing import boxed, tarred, zipped


def digest(data):
    return hashlib.sha256(data).hexdigest()


def fetched(sources, wanted):
    originals = list(fetch_dataset_originals(sources, wanted, ParseSettings()))
    assert sorted(original.path for original in originals) == sorted(wanted)
    return {original.path: original for original in originals}


def test_originals_come_back_from_every_container(mail, saved, monkeypatch):
    outlook = olefile.MAGIC + b"never parsed"
    inner = gzip.compress(tarred({"a/1": mail("2"), "b/1": "a/1"}))
    files = {"1.eml": mail("1"), "x.zip": zipped({"m.tgz": inner, "3.msg": outlook}), "other/1": mail("4")}
    wanted = {"1.eml": mail("1"), "x.zip/m.tgz/b/1": mail("2"), "x.zip/3.msg": outlook}
    opened, open_file = [], walk._opened
    monkeypatch.setattr(walk, "_opened", lambda *given: opened.append(given[1]) or open_file(*given))
    found = fetched({"a": saved(files)}, {path: digest(data) for path, data in wanted.items()})
    assert {path: original.data for path, original in found.items()} == wanted
    assert [found[path].suffix for path in wanted] == [".eml", ".eml", ".msg"]
    assert "other/1" not in opened


def test_the_stored_hashes_fit(mail, saved, parsed):
    sources = {"a": saved({"box": boxed(mail("1"), mail("2"))}), "b": saved({"1": mail("1")}) / "1"}
    messages = parsed(*sources.values()).messages
    wanted = {
        path: stored
        for row in messages
        for path, stored in zip(row["sources"], row["source_hashes"], strict=True)
    }
    assert len(wanted) == 3
    assert all(digest(original.data) == wanted[path] for path, original in fetched(sources, wanted).items())


def test_what_cannot_be_vouched_for_has_a_reason_and_no_bytes(mail, saved, tmp_path):
    sources = {"a": saved({"1": mail("edited")}), "b": tmp_path / "unplugged"}
    causes = {"a/1": "has changed", "a/2": "no longer in", "b/1": "does not exist", "c/1": "no longer listed"}
    found = fetched(sources, dict.fromkeys(causes, digest(mail())) | {"a/t.csv#2": ""})
    for path, cause in (causes | {"a/t.csv#2": "row of a table"}).items():
        assert found[path].data is None and cause in found[path].problem
