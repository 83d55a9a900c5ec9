"""Sources that are unplugged, moved, odd or removed."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pyarrow.parquet as pq
import pytest
import yaml

from stages import check
from tag_case.sources import survey
from tag_core.embed.vectors import text_keys
from tag_core.llm.answers import Answer
from tag_core.llm.memory import answer_memory

SECRET = "From: p1@firm.example\nTo: counsel@law.example\nSubject: advice\n\nAbout quixotic plans.\n"


def holders(case, word):
    """The case's files that hold this word in their name, their bytes or their Parquet columns."""
    found = []
    for folder, _, names in os.walk(case.folder):
        for file in (case.folder / folder / name for name in names):
            content = b"" if file.is_symlink() else file.read_bytes()
            if content.startswith(b"PAR1"):
                content = repr(pq.read_table(file).to_pydict()).encode()
            found += [file] * (word.encode() in content + file.name.encode())
    return found


def remembered(case):
    shards = case.folder.glob(".tag/vectors/**/*.parquet")
    return {key for shard in shards for key in pq.read_table(shard)["key"].to_pylist()}


def test_work_goes_on_while_the_source_is_unplugged(finished, tmp_path):
    case, mail = finished, finished.folder / "mail"
    read = case.contents("data/case/sources/*/*", "data/case/messages.parquet")
    mail.rename(tmp_path / "drive")
    assert "scan@mail" in case.run("dvc", "status")
    case.run(case.tag, "label", "p13@firm.example", "subject")
    assert case.repro("report") == ["read", "train", "calibrate", "report"]
    assert "the mail read earlier is used" in case.output
    assert "600" in case.run(case.tag, "search", "zanzibar")

    mail.mkdir()  # a mount point
    shutil.rmtree(case.folder / ".dvc/cache")
    case.repro("parse")
    case.init("--set=parse.max_message_mb=1")
    assert "cannot be applied" in case.run("dvc", "repro", "parse", ok=False)
    assert case.contents("data/case/sources/*/*", "data/case/messages.parquet") == read

    mail.rmdir()
    (tmp_path / "drive").rename(mail)
    case.add_mail()
    assert case.repro("parse") == ["read", "parse"] and "601 messages" in case.output


def test_a_file_is_scanned_in_every_run_and_may_be_unplugged_too(case_in, tmp_path):
    (file := tmp_path / "one.eml").write_text(SECRET)
    (case := case_in("case")).init("--source", file)
    case.repro("read")
    lock = case.contents("dvc.lock")
    assert case.repro("read") == [] and case.contents("dvc.lock") == lock
    file.write_text(SECRET + "And more.\n")
    assert case.repro("read") == ["read"]
    read = case.contents("data/case/sources/*/*")
    file.unlink()
    case.repro("read")
    assert case.contents("data/case/sources/*/*") == read


def test_a_new_source_replaces_an_absent_one_only_if_it_is_the_same_mail(finished, tmp_path):
    def paths():
        sources = yaml.safe_load((finished.folder / "params.yaml").read_text())["sources"]
        return {name: source["path"] for name, source in sources.items()}

    moved = (finished.folder / "mail").rename(tmp_path / "moved")
    (other := tmp_path / "other.eml").write_text(SECRET)
    assert "the mail read earlier is used" in finished.init("--source", other)
    assert paths() == {"mail": "./mail", "other": str(other)}
    finished.init("--source", moved)
    assert paths() == {"mail": str(moved), "other": str(other)}


def test_files_that_dvc_cannot_hash_stop_nothing_and_new_mail_is_still_seen(case_in, mail):
    case = case_in("case").start(mail)
    (mail / os.fsdecode(b"inbox/caf\xe9")).write_text(SECRET)
    (mail / "inbox/link").symlink_to("nowhere")
    assert case.repro("parse") == ["read", "parse"] and "601 messages" in case.output
    assert case.repro("parse") == []
    case.add_mail(mail)
    assert case.repro("read") == ["read"] and "603 read" in case.output


@pytest.mark.parametrize("oddity", ["none", "name", "link", "pipe", "dvcignore", "size"])
def test_dvc_is_shown_only_a_source_that_it_can_hash(tmp_path, monkeypatch, oddity):
    monkeypatch.setattr(survey, "MOST_FOR_DVC", 2)
    (tmp_path / "mail").touch()
    {
        "none": (tmp_path / "café").touch,
        "name": (tmp_path / os.fsdecode(b"caf\xe9")).touch,
        "link": lambda: (tmp_path / "link").symlink_to("nowhere"),
        "pipe": lambda: os.mkfifo(tmp_path / "pipe"),
        "dvcignore": (tmp_path / ".dvcignore").touch,
        "size": lambda: [(tmp_path / name).touch() for name in "ab"],
    }[oddity]()
    assert survey.Survey.of(tmp_path).suits_dvc == (oddity == "none")


def test_a_removed_source_leaves_no_trace_and_costs_no_vector(finished, tmp_path):
    case, before, vectors = finished, (finished.folder / "params.yaml").read_text(), remembered(finished)
    (tmp_path / "privileged").mkdir()
    (tmp_path / "privileged/quixotic.eml").write_text(SECRET)
    attached = (
        'Subject: file\nContent-Type: text/plain\nContent-Disposition: attachment; filename="a.txt"\n\n'
    )
    for name, words in (("privileged/a.eml", "quixotic"), ("finished/mail/inbox/a.eml", "harmless")):
        (tmp_path / name).write_text(
            SECRET.partition("To:")[0] + f"To: p2@firm.example\n{attached}A {words} file.\n"
        )
    case.init("--source", tmp_path / "privileged")
    case.repro("index", "embed")
    (case.folder / "reports/case/exhibits.csv").write_text(SECRET)
    with answer_memory(case.folder / ".tag/answers.sqlite") as answers:
        answers.keep({"prompt": 1}, Answer("7"))
        answers.keep({"prompt": 2}, Answer("It says quixotic"))
    assert len(holders(case, "quixotic")) > 8 and len(remembered(case) - vectors) == 5

    (case.folder / "params.yaml").write_text(before)
    assert "read" not in case.repro("embed") and "Embedded 0 new texts and reused 602" in case.output
    assert holders(case, "quixotic") == holders(case, "counsel@") == []
    assert (
        vectors < remembered(case)
        and len(remembered(case)) == 602
        and (tmp_path / "privileged/quixotic.eml").exists()
    )
    with closing(sqlite3.connect(case.folder / ".tag/answers.sqlite")) as kept:
        assert [json.loads(row[0])["text"] for row in kept.execute("SELECT answer FROM answers")] == ["7"]


def test_a_colleagues_lock_file_cannot_have_anything_outside_data_purged(
    case_in, mail, tmp_path, monkeypatch
):
    case = case_in("case").start(mail)
    kept = [tmp_path / "data/a/sources/b", case.folder / "sources/b", case.folder / "data/mine"]
    for folder in (*kept, case.folder / "data/downloads"):
        folder.mkdir(parents=True)
    outs = [{"path": path} for path in (str(kept[0]), "data/../sources/b", "data/downloads/..")]
    lock = {"schema": "2.0", "stages": {"read@b": {"cmd": "read", "outs": outs}}}
    (case.folder / "dvc.lock").write_text(yaml.safe_dump(lock))
    monkeypatch.chdir(case.folder)
    check.main()
    assert all(folder.exists() for folder in kept)


def test_purge_removes_what_earlier_runs_left_but_only_from_a_case_that_is_up_to_date(finished):
    case, now = finished, finished.contents("data/case/*", "reports/case/*")
    case.add_mail()
    case.edit("mail/inbox/new.", "One more", "quixotic")
    case.repro("embed")
    key = text_keys(["late quixotic."]).tobytes()
    (case.folder / "mail/inbox/new.").unlink()
    case.repro()
    case.add_mail()
    assert "not up to date" in case.run(case.tag, "purge", ok=False)
    (case.folder / "mail/inbox/new.").unlink()
    assert holders(case, "quixotic") and key in remembered(case)
    case.run(case.tag, "purge")
    assert not holders(case, "quixotic") and key not in remembered(case)
    assert case.contents("data/case/*", "reports/case/*") == now
