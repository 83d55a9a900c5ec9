"""These tests run the real `tag` and `dvc` commands."""

import csv
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent
QUICK = ["embed.model=hashed", "train.autoencoder.epochs=3", "evaluate.seeds=2", "report.leads=5"]


class Case:
    def __init__(self, folder, tag=BIN / "tag"):
        self.folder, self.tag = folder, tag
        self.environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

    def run(self, *command, ok=True, cwd=None):
        command = [BIN / "dvc" if word == "dvc" else word for word in command]
        done = subprocess.run(
            command, cwd=cwd or self.folder, env=self.environment, capture_output=True, text=True
        )
        output = done.stdout + done.stderr
        assert (done.returncode == 0) == ok and "Traceback" not in output, output
        return output

    def init(self, *arguments, ok=True):
        return self.run(self.tag, "init", self.folder, *arguments, ok=ok, cwd=self.folder.parent)

    def start(self, mail, *arguments):
        settings = [f"--set={setting}" for setting in QUICK]
        self.init("--source", mail, "--labels", mail.parent / "known.csv", *settings, *arguments)
        return self

    def repro(self, *arguments):
        """The stages that ran, in order, other than the check of params.yaml."""
        self.output = self.run("dvc", "repro", *arguments)
        return re.findall(r"Running stage '(?!link|check|scan|marks|sharing|summary)(\w+)", self.output)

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


@pytest.fixture
def case_in(tmp_path):
    return lambda name, **options: Case(tmp_path / name, **options)


@pytest.fixture
def mail(tmp_path):
    """A maildir of 150 people, with labels beside it. Each text is its own, and holds the word zanzibar."""
    rng, folder = random.Random(0), tmp_path / "my mail"
    (folder / "inbox").mkdir(parents=True)
    for number in range(600):
        sender, recipient = rng.sample(range(150 if number % 6 else 14), 2)
        (folder / "inbox" / f"{number}.").write_text(
            f"From: p{sender}@firm.example\nTo: p{recipient}@firm.example\nSubject: item{number}\n"
            f"Date: Mon, 1 Jan 2024 10:{number % 60:02}:00 +0000\n\nAbout zanzibar and topic{sender // 14}.\n"
        )
    rows = [f"p{number}@firm.example,1\n" for number in [*range(12), 999]]
    (tmp_path / "known.csv").write_text("person,label\n" + "".join(rows))
    return folder
