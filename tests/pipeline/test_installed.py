import json
import subprocess
import sys
import venv
from pathlib import Path

import pyarrow
import pytest

from tests.imports import ROOT

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="these start from a clone")


def install(folder, requirement):
    """A new environment with its own TAG, which borrows this one's other packages."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "-q", "--no-deps", requirement], check=True)
    (packages / "borrowed.pth").write_text(str(Path(pyarrow.__file__).parents[1]))
    return folder / "bin/tag"


def test_a_wheel_and_a_git_url_do_the_same_job(finished, tmp_path):
    subprocess.run(["git", "clone", "-q", ROOT, tmp_path / "clone"], check=True)
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "./clone"], cwd=tmp_path, check=True
    )
    case = finished
    case.tag = install(tmp_path / "wheel", next(tmp_path.glob("*.whl")))
    case.init("--set=report.leads=6")
    assert "report" in case.repro()  # DVC skips a stage only if the wheel has the very same code for it
    assert len(case.people) == 150
    assert (case.folder / "tag_core").resolve().is_relative_to(tmp_path / "wheel")

    case.tag = install(tmp_path / "git", f"git+{(tmp_path / 'clone').as_uri()}")
    case.init()
    assert (case.folder / "stages").resolve().is_relative_to(tmp_path / "git")
    assert case.repro() == []
    with (case.folder / "tag_core/report/page.py").open("a") as code:
        code.write("# a later version\n")
    assert case.repro() == ["report"]


def test_a_fresh_clone_runs_the_samples_once(case_in):
    clone = case_in("clone")
    subprocess.run(["git", "clone", "-q", ROOT, clone.folder], check=True)
    (clone.folder / ".venv").symlink_to(sys.prefix)
    clone.repro()
    for name, people in (("company", 301), ("criminal", 635)):
        metrics = json.loads((clone.folder / f"metrics/{name}.json").read_text())
        assert (metrics["data"], metrics["people"]) == ("synthetic", people)
        assert metrics["pr_auc_at_5pct"] > 1.5 * metrics["in_degree_pr_auc_at_5pct"]
    assert "Running stage" not in clone.run("dvc", "repro")
