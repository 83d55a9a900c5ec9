import os
import subprocess
import sys

from tag_core.base.store import read_json


def stage(case, step, name):
    return subprocess.run(
        [sys.executable, "-m", "tag_case.runtime.launch", str(os.getpid()), step, name],
        cwd=case,
        capture_output=True,
        text=True,
        env={"PYTHONPATH": ":".join(sys.path)},
    )


def test_parse_merges_only_the_sources_that_are_listed(mail, saved, pytestconfig, monkeypatch):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)
    params = b"parse: {}\nsources:\n  one: {dataset: case, path: in}\n  two: {dataset: other, path: gone}\n"
    case = saved(
        {"params.yaml": params, "in/1": mail(), "in/2": b"?", "data/case/sources/old/source.json": b""}
    )
    assert stage(case, "read", "one").returncode == 0
    assert "2 read = 1 messages + 0 duplicates + 1 skipped" in stage(case, "parse", "case").stdout
    assert [source["source"] for source in read_json(case / "data/case/intake.json")["sources"]] == ["one"]
    assert stage(case, "read", "two").stderr == "tag: error: source gone does not exist\n"
