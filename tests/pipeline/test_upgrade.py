"""Upgrading a case that commit d83d663 made. format_1/make.sh says how it was made."""

import shutil
import stat
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml
from dvc.repo import Repo

from tag_core.embed.corpus import embed_corpus
from tag_core.embed.settings import EmbedSettings

USERS_OWN = ["labels.csv", "decisions.csv", "merges.csv", ".dvc/config"]


@pytest.fixture
def old(case_in, tmp_path):
    with tarfile.open(Path(__file__).parent / "format_1/case.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return case_in("case")


def messages(case):
    return pq.read_table(case.folder / "data/case/messages.parquet").to_pylist()


def leaves(section, prefix=""):
    for key, value in section.items():
        yield from (
            leaves(value, f"{prefix}{key}.") if value and isinstance(value, dict) else [(prefix + key, value)]
        )


def test_an_upgrade_keeps_all_that_the_user_stored(old):
    own, earlier = old.contents(*USERS_OWN), messages(old)
    settings = dict(leaves(yaml.safe_load((old.folder / "params.yaml").read_text())))
    assert "upgrade it with `tag init .`" in old.run(old.tag, "search", "topic1", ok=False)
    assert "upgraded to format 2" in old.init()
    assert "run `dvc repro" in old.run(old.tag, "search", "topic1", ok=False)
    text = (old.folder / "params.yaml").read_text()
    now = dict(leaves(yaml.safe_load(text)))
    assert {key: now[key] for key in settings} == settings | {"format": 2} and "# a note of my own" in text

    old.repro("report")
    assert "Embedded 1 new texts and reused 60" in old.output  # one mail was misread
    assert old.contents(*USERS_OWN) == own
    labelled = {row["person"] for row in old.people if row["label"]}
    assert labelled == {f"p{number}@firm.example" for number in (1, 2, 3)} and len(old.people) == 19
    assert {row["role"] for row in old.people if row["label"]} == {"guide"}  # as in the old ranking
    for message in earlier:
        if message["subject"] in ("stub", "item0", "item59"):
            assert message["subject"] in old.run(old.tag, "search", "--show", message["message"])
    ids = {found: row["subject"] for row in messages(old) for found in (row["message"], *row["former_ids"])}
    assert [ids[row["message"]] for row in earlier] == [row["subject"] for row in earlier]

    old.run(old.tag, "matter", "add", "barge", "--query", "barge")
    old.commit()
    tracked = old.run("git", "ls-files").split()
    assert {"roles.csv", ".gitattributes", "matters/case/barge/matter.json"} <= set(tracked)
    assert not [name for name in tracked if name.startswith(("mail/", "data/", ".tag/"))]
    assert (
        old.run("git", "check-attr", "merge", "decisions.csv", "matters/case/a/marks.csv").count("union") == 2
    )


@pytest.mark.parametrize("place", ["cache", "remote"])
def test_vectors_are_found_wherever_they_are(old, place, tmp_path):
    texts = (old.folder / "data/case/texts.parquet").rename(tmp_path / "texts.parquet")
    for folder in (".tag", "data", ".dvc/cache" if place == "remote" else "../remote"):
        shutil.rmtree(old.folder / folder)
    old.init()
    settings, memory = EmbedSettings(model="hashed"), old.folder / ".tag/vectors"
    assert embed_corpus(texts, tmp_path / "vectors.parquet", settings, memory) == (0, 61)


def test_a_case_upgrades_while_a_source_is_unplugged(old, tmp_path):
    earlier = {row["message"] for row in messages(old)}
    (old.folder / "more").rename(tmp_path / "drive")
    old.init()
    old.repro("embed")
    assert "Embedded 0 new texts and reused 61" in old.output
    earlier |= {row["message"] for row in messages(old)}
    (tmp_path / "drive").rename(old.folder / "more")
    assert old.repro("parse") == ["read", "parse"]
    assert any("barge" in row["text"] for row in messages(old))
    assert earlier <= {found for row in messages(old) for found in (row["message"], *row["former_ids"])}


def test_an_upgrade_closes_the_leaks_of_the_old_version(old, tmp_path, monkeypatch):
    monkeypatch.setattr("dvc.dirs.site_cache_dir", lambda own: own or str(tmp_path / "shared"))
    (tmp_path / "project").mkdir()
    databases = []
    for repo in (Repo(str(old.folder)), Repo.init(str(tmp_path / "project"), no_scm=True)):
        with repo:
            databases.append(Path(repo.site_cache_dir))
    download = "downloads: {old: {url: 'http://127.0.0.1:9/a.zip?key=hunter2', file: a.zip}}"
    for file in ("params.yaml", "dvc.lock"):
        old.edit(file, "downloads: {}", download)
    old.edit("params.yaml", "detector: similar", "detector: tag_guided")
    old.folder.chmod(0o755)

    assert "have that token withdrawn" in old.init()
    assert stat.S_IMODE(old.folder.stat().st_mode) == 0o700
    assert [database.exists() for database in databases] == [False, True]
    assert not any(b"hunter2" in content for content in old.contents("params.yaml", "dvc.lock").values())
    assert "detector: nearby" in (old.folder / "params.yaml").read_text()


def test_a_case_of_a_newer_format_is_left_alone(old):
    old.edit("params.yaml", "format: 1", "format: 99")
    before = old.contents("*")
    assert "install a newer TAG" in old.init(ok=False) and old.contents("*") == before
