"""These tests run the real `tag` and `dvc` commands. Most start from a copy of one finished case."""

import csv
import fcntl
import io
import os
import random
import re
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from tag_case import cli

BIN = Path(sys.executable).parent
QUICK = ["embed.model=hashed", "train.autoencoder.epochs=3", "evaluate.seeds=2", "report.leads=5"]
HOUSEKEEPING = {"link", "check", "scan", "marks", "summary"}


class Case:
    def __init__(self, folder, tag=BIN / "tag"):
        self.folder, self.tag = folder, tag
        self.environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        self.environment["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"  # DVC's queue starts `dvc`
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or every stage compiles the code again

    def run(self, *command, ok=True, cwd=None):
        if command[0] == BIN / "tag":
            succeeded, output = _tag_in_this_process(command, cwd or self.folder)
        else:
            command = [BIN / "dvc" if word == "dvc" else word for word in command]
            done = subprocess.run(
                command, cwd=cwd or self.folder, env=self.environment, capture_output=True, text=True
            )
            succeeded, output = done.returncode == 0, done.stdout + done.stderr
        assert succeeded == ok and "Traceback" not in output, output
        return output

    def init(self, *arguments, ok=True):
        return self.run(self.tag, "init", self.folder, *arguments, ok=ok, cwd=self.folder.parent)

    def start(self, mail, *arguments):
        settings = [f"--set={setting}" for setting in QUICK]
        self.init("--source", mail, "--labels", mail.parent / "known.csv", *settings, *arguments)
        return self

    def repro(self, *arguments):
        """The stages that ran, in order, other than those of HOUSEKEEPING."""
        self.output = self.run("dvc", "repro", *arguments)
        return [step for step in re.findall(r"Running stage '(\w+)", self.output) if step not in HOUSEKEEPING]

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))

    def add_mail(self, folder="mail"):
        letter = "From: p2@firm.example\nTo: p1@firm.example\nSubject: late\n\nOne more.\n"
        (self.folder / folder / "inbox/new.").write_text(letter)

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Run")

    def contents(self, *patterns):
        files = (file for pattern in patterns for file in self.folder.glob(pattern) if file.is_file())
        return {str(file.relative_to(self.folder)): file.read_bytes() for file in files}

    @property
    def people(self):
        with (self.folder / "reports/case/people.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))


def _tag_in_this_process(command, folder):
    """It saves starting Python. The tests of an installed TAG start it as users do."""
    output, status = io.TextIOWrapper(io.BytesIO(), write_through=True, errors="replace"), None
    with chdir(folder), redirect_stdout(output), redirect_stderr(output):
        try:
            with patch.object(sys, "argv", list(map(str, command))):
                cli.main()
        except SystemExit as stop:
            if isinstance(status := stop.code, str):
                print(status)
    return not status, output.buffer.getvalue().decode()


def _write_mail(folder):
    rng = random.Random(0)
    (folder / "inbox").mkdir(parents=True)
    for number in range(600):
        sender, recipient = rng.sample(range(150 if number % 6 else 14), 2)
        (folder / "inbox" / f"{number}.").write_text(
            f"From: p{sender}@firm.example\nTo: p{recipient}@firm.example\nSubject: item{number}\n"
            f"Date: Mon, 1 Jan 2024 10:{number % 60:02}:00 +0000\n\nAbout zanzibar and topic{sender // 14}.\n"
        )
    rows = [f"p{number}@firm.example,1\n" for number in [*range(12), 999]]
    (folder.parent / "known.csv").write_text("person,label\n" + "".join(rows))
    return folder


@pytest.fixture
def case_in(tmp_path):
    return lambda name, **options: Case(tmp_path / name, **options)


@pytest.fixture
def mail(tmp_path):
    """A maildir of 150 people, with labels beside it. Each text is its own, and holds the word zanzibar."""
    return _write_mail(tmp_path / "my mail")


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """A case after its first run, with that mail and a broken file in its folder `mail`. Never change it."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base  # the workers share it
    case, log = Case(base / "first run"), base / "first run.log"
    with (base / "first run.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not log.exists():
            shutil.rmtree(case.folder, ignore_errors=True)
            (_write_mail(case.folder / "mail") / "inbox/broken.").write_bytes(b"\x00\x01 no mail")
            case.start(case.folder / "mail").repro()
            log.write_text(case.output)
    case.output = log.read_text()
    return case


@pytest.fixture
def finished(first_run, case_in):
    """A copy of that case, to change."""
    case = case_in("finished")
    shutil.copytree(first_run.folder, case.folder, symlinks=True)
    case.init()
    return case
