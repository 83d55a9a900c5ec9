"""An edit during a stage is never recorded as applied. A toy stage makes the edit at a known moment."""

import json
import shutil
from pathlib import Path

import pytest
from dvc.repo import Repo

from stages import read
from tag_case.runtime.declared import Declared
from tag_case.runtime.inputs import InputChanged
from tag_case.runtime.params import load_params

TOY = """
import os
from pathlib import Path
from tag_case.runtime.params import param

def main(name):
    read = Path(param(str, "files", name)).read_text() + param(str, "word") + Path("notes/a").read_text()
    os.system(os.environ.get("DURING", ""))
    Path("data", name).write_text(read)
"""
PIPELINE = """
stages:
  first:
    cmd: eval "$BEFORE"
    outs: [params.copy: {cache: false, persist: true}]
    always_changed: true
  toy:
    foreach: ${files}
    do:
      cmd: [exec sh stages/run toy one, eval "$AFTER"]
      deps: ["${item}", notes, params.copy]
      params: [word]
      outs: ["data/${key}"]
  next:
    cmd: exec sh stages/run idle
    deps: [data/one]
"""


@pytest.fixture
def toy(case_in, mail):
    case = case_in("case").start(mail)
    script = (case.folder / "stages/run").read_text()
    (case.folder / "stages").unlink()
    files = {
        **{"stages/run": script, "stages/__init__.py": "", "stages/toy.py": TOY, "data/.keep": ""},
        **{"stages/idle.py": "def main(): pass", "dvc.yaml": PIPELINE, "params.copy": "x"},
        **{"params.yaml": "files: {one: labels.csv}\nword: W\nother: 1\n"},
        **{"labels.csv": "A", "other.csv": "B", "notes/a": "N"},
    }
    for name, text in files.items():
        (case.folder / name).parent.mkdir(exist_ok=True)
        (case.folder / name).write_text(text)
    case.environment["SHELL"] = "/bin/sh"
    return case


def run(case, ok=True, **edits):
    """The output, and what the toy stage has stored."""
    plain, case.environment = case.environment, case.environment | edits
    output = case.run("dvc", "repro", ok=ok)
    case.environment = plain
    return output, case.contents("data/one").get("data/one", b"").decode()


def replacing(old, new, file="params.yaml"):
    return f"if grep -q '{old}' {file}; then sed 's/{old}/{new}/' {file} > new && mv new {file}; fi"


def test_a_stage_starts_again_after_an_edit_of_a_file_and_gives_up_on_endless_edits(toy):
    output, stored = run(toy, DURING=f"{replacing('A', 'C', 'labels.csv')}; {replacing(': 1', ': 2')}")
    assert stored == "CWN" and output.count("labels.csv changed meanwhile") == 1
    toy.edit("notes/a", "N", "M")
    output, stored = run(toy, ok=False, DURING="echo >> notes/b")
    assert "notes changed during this stage" in output and not stored


@pytest.mark.parametrize(
    ("moment", "file", "old", "new", "wanted"),
    [
        ("BEFORE", "params.yaml", "labels.csv", "other.csv", "BWN"),  # once DVC has chosen the stage's files
        ("DURING", "params.yaml", "W", "V", "AVN"),
        ("AFTER", "params.yaml", "W", "V", "AVN"),  # before DVC hashes the inputs
        ("AFTER", "notes/a", "N", "M", "AWM"),
    ],
)
def test_a_result_of_other_inputs_enters_neither_the_lock_nor_the_run_cache(
    toy, moment, file, old, new, wanted
):
    assert "run `dvc repro` again" in run(toy, ok=moment == "AFTER", **{moment: replacing(old, new, file)})[0]
    assert run(toy)[1] == wanted
    toy.edit(file, new, old)
    assert run(toy)[1] == "AWN"


def test_a_run_that_skipped_a_falsely_recorded_stage_fails(toy):
    toy.environment["AFTER"] = replacing("A", "C", "labels.csv")
    toy.repro("toy")
    assert "run `dvc repro` again" in run(toy, ok=False)[0]
    assert run(toy)[1] == "CWN"


def test_a_label_made_between_ranking_and_report_is_not_vouched_for(finished):
    def vouched():
        return json.loads((finished.folder / "reports/case/manifest.json").read_text())["files"]["labels"]

    assert vouched()["sha256"]
    finished.edit("labels.csv", "p999", "p12")
    assert finished.repro("--single-item", "report", "summary") == ["report"]
    assert vouched()["sha256"] is None and "lacks your latest changes to labels.csv" in finished.output


def test_the_launcher_watches_just_what_dvc_hashes(first_run, monkeypatch):
    monkeypatch.chdir(first_run.folder)
    with Repo() as repo:
        for stage in repo.index.stages:
            declared = Declared.of(stage.name, load_params())
            assert declared.deps == [Path(dep.def_path) for dep in stage.deps if dep not in stage.params]
            assert set(declared.outs) == {Path(out.def_path) for out in stage.outs}
            assert declared.params == (stage.params[0].read_params() if stage.params else {})


@pytest.mark.parametrize("change", ["new mail", "unplugged"])
def test_a_source_that_changes_while_it_is_read_gives_no_result(finished, monkeypatch, change):
    monkeypatch.chdir(finished.folder)
    meanwhile = finished.add_mail if change == "new mail" else lambda: shutil.rmtree("mail")
    monkeypatch.setattr(read, "read_source", lambda *_: meanwhile())
    with pytest.raises(InputChanged, match="mail changed during this stage"):
        read.main("mail")
    assert not Path("data/.scans/mail.probe").is_symlink()
