"""The install script, with stand-ins for pip and the GPU's driver that only note what they are asked."""

import os
import subprocess

import pytest

from tests.imports import ROOT


@pytest.mark.parametrize(
    ("gpu", "has_torch", "index_answers", "asks_for_cpu_build"),
    [
        (False, False, True, True),
        (False, False, False, True),
        (True, False, True, False),
        (False, True, True, False),
    ],
)
def test_the_cpu_build_is_tried_first_and_tag_is_installed_either_way(
    tmp_path, gpu, has_torch, index_answers, asks_for_cpu_build
):
    programs = {
        "uname": "echo Linux",
        "nvidia-smi": f"exit {int(not gpu)}",
        "python3": f"""echo "$*" >> {tmp_path}/calls
            case "$*" in *show*) exit {int(not has_torch)};;
            *whl/cpu*) exit {int(not index_answers)};; esac""",
    }
    for name, body in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    subprocess.run(["sh", ROOT / "install"], env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}, check=True)
    *before, last = (tmp_path / "calls").read_text().splitlines()
    assert any("whl/cpu torch==" in call for call in before) == asks_for_cpu_build
    assert last == "-m pip install ."
