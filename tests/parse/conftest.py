import itertools
from types import SimpleNamespace

import pytest

from tag_core.base.store import read_table
from tag_core.parse.merge import merge_sources
from tag_core.parse.settings import ParseSettings
from tag_core.read.read_source import read_source


@pytest.fixture(scope="session")
def mail():
    """Make the bytes of a mail. A keyword sets a field, or with None leaves it out."""

    def make(body="Hello", **fields):
        usual = {"From": "ann@x.com", "To": "bo@x.com", "Date": "Mon, 2 Apr 2012 09:00:00 +0000"}
        fields = {**usual, "Subject": "Plan", **fields}
        head = "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in fields.items() if value)
        return head.encode() + b"\n" + (body.encode() if isinstance(body, str) else body) + b"\n"

    return make


@pytest.fixture
def saved(tmp_path):
    """Write a new folder of files, given by their paths."""
    numbers = itertools.count()

    def save(files):
        folder = tmp_path / f"source{next(numbers)}"
        folder.mkdir()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return folder

    return save


@pytest.fixture
def parsed(tmp_path):
    """Read and merge sources, which get the names a, b, c..."""
    numbers = itertools.count()

    def parse(*sources, **settings):
        folder = tmp_path / f"dataset{next(numbers)}"
        read = {name: folder / "sources" / name for name in "abcdef"[: len(sources)]}
        for source, target in zip(sources, read.values(), strict=True):
            read_source(source, target, ParseSettings(**settings))
        intake = merge_sources(read, folder)
        assert intake["read"] == intake["messages"] + intake["duplicates"] + intake["skipped"]
        tables = {
            name: read_table(folder / f"{name}.parquet").to_pylist()
            for name in ("messages", "edges", "skipped")
        }
        assert sum(len(message["sources"]) for message in tables["messages"]) == intake["read"] - len(
            tables["skipped"]
        )
        return SimpleNamespace(folder=folder, intake=intake, **tables)

    return parse
