import gzip
import hashlib
import itertools

import pyarrow as pa
import pytest

from tag_core.base.errors import TagError
from tag_core.base.store import read_table, write_table
from tag_core.extract import extract_files as run
from tag_core.extract import shard
from tag_core.extract.contents import file_contents
from tag_core.extract.documents import Documents
from tag_core.extract.schema import DOCUMENTS_FILE, Problem
from tag_core.extract.settings import ExtractSettings
from tag_core.read.schema import FILES, FILES_FILE
from tests.packing import zipped

INNER = zipped({"b.txt": b"second", "c.txt": b"first"})
OUTER = zipped({"a.txt": b"first", "in.zip": INNER})


def digest(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def extracted(tmp_path):
    """Extract sources, each given as its attachments' bytes, into a new dataset folder."""
    numbers = itertools.count()

    def extract(*sources, earlier=None, workers=1, **limits):
        dataset = tmp_path / str(next(numbers))
        folders = [dataset / "sources" / str(number) for number in range(len(sources))]
        for folder, files in zip(folders, sources, strict=True):
            rows = [{"sha256": digest(file), "name": "a", "type": "", "content": file} for file in files]
            write_table(folder / FILES_FILE, pa.Table.from_pylist(rows, FILES))
        output, settings = dataset / DOCUMENTS_FILE, ExtractSettings(**limits)
        run.extract_files(folders, output, settings, earlier and earlier / DOCUMENTS_FILE, workers)
        return dataset

    return extract


@pytest.fixture
def opened(monkeypatch):
    """The bytes of each file that reaches an extractor."""
    seen, extract = [], shard.extract_safely
    monkeypatch.setattr(
        shard, "extract_safely", lambda file, limits: seen.append(file) or extract(file, limits)
    )
    return seen


def stored(dataset):
    return (dataset / DOCUMENTS_FILE).read_bytes()


def test_each_distinct_file_is_opened_once(extracted, opened, monkeypatch):
    monkeypatch.setattr(run, "_GROUP_BYTES", 800)
    documents = Documents(extracted([OUTER, b"\0\1\2\3\4\5"], [b"first", OUTER]))
    assert sorted(opened) == sorted([OUTER, INNER, b"first", b"second", b"\0\1\2\3\4\5"])
    assert [documents.get(digest(file)).text for file in (b"first", b"second", INNER)] == [
        "first",
        "second",
        "",
    ]
    assert documents.get(digest(INNER)).members[0] == {
        "name": "b.txt",
        "type": "text/plain",
        "size": 6,
        "sha256": digest(b"second"),
    }
    assert documents.problems()["problem"].to_pylist() == [Problem.UNKNOWN]
    assert documents.get("0" * 64) is None and documents.get("g") is None


def test_new_mail_opens_only_new_files_and_removed_mail_leaves_nothing(extracted, opened):
    before = extracted([OUTER], [b"privileged"])
    newer = zipped({"again.zip": INNER, "d.txt": b"third"})
    opened.clear()
    after = extracted([OUTER, newer], earlier=before)
    assert opened == [newer, b"third"]
    assert stored(after) == stored(extracted([OUTER, newer]))
    assert "privileged" not in read_table(after / DOCUMENTS_FILE)["text"].to_pylist()


def test_other_settings_or_a_damaged_earlier_file_are_not_trusted(extracted):
    before = extracted([b"first"], max_characters=2)
    fresh = extracted([b"first"])
    assert stored(extracted([b"first"], earlier=before)) == stored(fresh)
    (before / DOCUMENTS_FILE).write_bytes(b"PAR1" + bytes(40) + stored(fresh)[44:])
    assert stored(extracted([b"first"], earlier=before)) == stored(fresh)


def test_the_bytes_do_not_depend_on_workers_or_shards(extracted, monkeypatch):
    alone = stored(extracted([OUTER, b"x", b"y"]))
    monkeypatch.setattr(shard, "_RESULT_BYTES", 1)
    assert stored(extracted([b"y"], [OUTER, b"x"])) == alone
    monkeypatch.setattr(run, "_SHARD_BYTES", 1)
    assert stored(extracted([INNER, b"y", OUTER, b"x"], workers=2)) == alone


def test_a_file_that_stops_its_extractor_is_listed_and_the_run_goes_on(extracted):
    slow = b"{\\rtf1 " + b"{\\b x}" * 3_000_000
    documents = Documents(extracted([slow, b"first"], max_seconds=0.2))
    assert documents.get(digest(slow)).problem == Problem.TOO_SLOW
    assert documents.get(digest(b"first")).text == "first"


def test_a_worker_with_other_libraries_is_refused():
    with pytest.raises(TagError, match="install the same"):
        shard.open_shard(ExtractSettings(), "pypdfium2 1.0", [])


def test_limits_cost_only_their_attachment(extracted):
    large = b"x" * (1 << 20) + b"x"
    parts = [gzip.compress(bytes([number]) * 900_000) for number in range(4)]
    wide = zipped({str(number): part for number, part in enumerate(parts)})
    deep = zipped({"1": zipped({"2": INNER})})
    documents = Documents(
        extracted([large, wide, deep, b"first"], max_file_mb=1, max_unpacked_mb=2, max_depth=2)
    )
    assert documents.get(digest(large)).problem == Problem.TOO_LARGE
    assert documents.get(digest(INNER)).problem == Problem.TOO_DEEP
    assert documents.get(digest(parts[-1])).problem == Problem.UNPACKS_TOO_FAR
    assert documents.get(digest(b"first")).text == "first"


def test_bytes_come_back_by_their_hash(extracted):
    dataset, files = extracted([OUTER], [OUTER]), [OUTER, INNER, b"first", b"second"]
    found = list(file_contents(dataset, [*map(digest, files), "0" * 64]))
    assert sorted(found) == sorted((digest(file), file) for file in files)
    assert dict(file_contents(dataset, [digest(b"second")])) == {digest(b"second"): b"second"}
