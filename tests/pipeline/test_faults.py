"""After any fault, the next run gives the files of an undisturbed one."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tag_case.runtime import room
from tag_case.runtime.damage import discarding_damage
from tag_core.base.errors import DamagedFile, DiskFull, TagError
from tag_core.base.store import read_table, write_table

RESULTS = ["data/case/**/*", "reports/case/people.csv", "metrics/case.json"]
VARYING = "seconds|/index/"  # times, and the search engine's own files


def results(case):
    return {
        name: content for name, content in case.contents(*RESULTS).items() if not re.search(VARYING, name)
    }


def frozen_stage(dvc):
    """The stage's process, stopped where it is. If it has ended, DVC may be rewriting dvc.lock."""
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(dvc.pid).children():
            if "tag_case.runtime.launch" in child.cmdline():
                child.suspend()
                while (status := child.status()) not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE):
                    time.sleep(0.01)
                return child if status == psutil.STATUS_STOPPED else None
    return None


def killed_in_a_new_stage(case, seen, rng):
    """Start a run, and kill DVC, the stage or both soon after a stage starts that was not killed yet."""
    with subprocess.Popen(
        [sys.executable, "-m", "dvc", "repro"],
        cwd=case.folder,
        env=case.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as dvc:
        for line in dvc.stdout:
            if (stage := re.match(r"> .*stages/run (\w+)", line)) and stage[1] not in seen:
                seen.append(stage[1])
                time.sleep(rng.uniform(0.05, 0.5))
                if not (running := frozen_stage(dvc)):
                    continue
                if len(seen) % 3 == 0:
                    dvc.kill()
                    with suppress(psutil.NoSuchProcess):  # the system may hang up on a frozen orphan
                        running.resume()
                elif len(seen) % 3 == 1:
                    running.kill()
                else:
                    os.killpg(dvc.pid, signal.SIGKILL)
                dvc.stdout.read()  # it ends only when no stage is left running
                return True
    assert dvc.returncode == 0
    return False


def damage(path):
    content = bytearray(path.read_bytes())
    third = len(content) // 3
    content[third : 2 * third] = bytes(third)
    path.chmod(0o644)
    path.write_bytes(content)
    path.chmod(0o444)


def test_kills_a_full_disk_and_damage_leave_the_result_as_it_would_have_been(first_run, case_in):
    case, wanted = case_in("case"), results(first_run)
    shutil.copytree(first_run.folder / "mail", case.folder / "mail")
    shutil.copy(first_run.folder / "known.csv", case.folder)
    case.start(case.folder / "mail")
    steps = set(re.findall(r"Running stage '(\w+)", first_run.output))

    case.repro("scan")
    python = case.folder / ".tag/python"
    launcher = python.read_text()
    python.write_text(launcher.replace("exec", "ulimit -f 8\nexec"))
    assert re.search(r"cannot write \S+\.parquet.*free some space", case.run("dvc", "repro", ok=False))
    assert not results(case)
    python.write_text(launcher)

    seen, rng, kills = ["link", "check", "scan"], random.Random(0), 0
    while killed_in_a_new_stage(case, seen, rng):
        kills += 1
    assert set(seen) == steps and kills >= len(steps) // 2
    assert results(case) == wanted

    embeddings = case.folder / "data/case/embeddings.parquet"
    cache = case.folder.glob(".dvc/cache/files/md5/*/*")
    (cached,) = [file for file in cache if file.read_bytes() == embeddings.read_bytes()]
    for file in (embeddings, cached, *case.folder.glob(".tag/vectors/*/*.parquet")):
        damage(file)
    assert "was damaged" in case.run(case.tag, "search", "--meaning", "zanzibar", ok=False)
    case.repro()
    assert "Embedded 600 new texts" in case.output and results(case) == wanted

    damage(cached)
    embeddings.unlink()
    (case.folder / "dvc.lock").write_text("schema: '2.0'\nstages:\n  check:\n    cm")
    assert case.run(case.tag, "repair").count("which was damaged") == 2
    case.repro()
    assert results(case) == wanted


def test_a_stage_fails_if_dvc_could_not_store_what_it_wrote(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(room.shutil, "disk_usage", lambda _: SimpleNamespace(total=10**9, free=6 * 10**6))
    (tmp_path / "data/case").mkdir(parents=True)
    (tmp_path / "data/case/earlier.parquet").write_bytes(bytes(5 * 10**6))
    with room.room_for_outputs():
        (tmp_path / "data/case/small.parquet").write_bytes(bytes(10**6))
    with pytest.raises(DiskFull, match="6 MB free, and DVC needs 7"), room.room_for_outputs():
        (tmp_path / "data/case/large.parquet").write_bytes(bytes(3 * 10**6))


def test_commands_refuse_the_files_of_a_run_that_was_cut_short(finished):
    case = finished
    assert "p1@firm.example" in case.run(case.tag, "explain", "p1@firm.example")
    case.add_mail()
    case.repro("graph")
    for command in (["explain", "p1@firm.example"], ["search", "--meaning", "zanzibar"]):
        assert "not those of one finished run" in case.run(case.tag, *command, ok=False)


@pytest.mark.parametrize("file", ["messages.parquet", "graph/people.parquet"])
def test_only_a_file_that_was_altered_is_removed(finished, monkeypatch, file):
    def failing_to_read():
        with pytest.raises(TagError) as fault, discarding_damage():
            raise DamagedFile(path, "a library's whim")
        return str(fault.value)

    monkeypatch.chdir(finished.folder)
    path = Path("data/case", file)
    assert "Nothing was removed" in failing_to_read() and path.exists()
    damage(path)
    assert "is now removed" in failing_to_read() and not path.exists()


def test_a_case_under_a_latin_1_name_can_still_be_searched(finished):
    before = finished.contents("data/case/*")
    finished.folder = finished.folder.rename(finished.folder.with_name(os.fsdecode(b"caf\xe9")))
    assert "600" in finished.run(finished.tag, "search", "zanzibar")
    write_table(copy := finished.folder / "copy", read_table(finished.folder / "data/case/edges.parquet"))
    assert len(read_table(copy)) == 600 and finished.contents("data/case/*") == before
