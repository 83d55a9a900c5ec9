import argparse
import csv
import importlib
import io
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import yaml

from stages import calibrate, train
from tag_case.runtime.workspace import PIPELINE, Dataset
from tag_core.base.store import read_table, write_table
from tag_core.graph.network import LINKS, MAIL, Network

PARAMS = yaml.safe_load((PIPELINE / "params.yaml").read_text())


def address(number):
    return f"p{number:03}@firm.example"


class Case:
    """A case with stored evidence, on which the real commands and the last two stages run in this process."""

    def __init__(self, capsys):
        self._capsys, self.dataset = capsys, Dataset("case")
        files = {"labels": "labels.csv", "decisions": "decisions.csv"}
        self._params = PARAMS | {"datasets": {"case": files}, "detector": "circle"}
        self.set()
        Path("decisions.csv").write_text("person,label,date,reason\n")
        self.list(range(12))
        self.mail(range(200))

    def set(self, detector=None, **train):
        self._params |= {"detector": detector or "circle", "train": self._params["train"] | train}
        Path("params.yaml").write_text(yaml.safe_dump(self._params))

    def list(self, subjects, cleared=()):
        rows = [f"{address(n)},{label}\n" for label, group in ((1, subjects), (0, cleared)) for n in group]
        Path("labels.csv").write_text("person,label\n" + "".join(rows))

    def type(self, number, label, date=""):
        with Path("decisions.csv").open("a") as file:
            file.write(f"{address(number)},{label},{date}\n")

    def mail(self, numbers, aliases=None):
        """Each of these people writes to the next three. `aliases` gives some a new main address."""
        own = sorted([*(aliases or {}).get(n, ()), address(n)] for n in numbers)
        size = len(own)
        people = pa.table({"person": [a[0] for a in own], "name": [f"Pat N{a[-1][1:4]}" for a in own]})
        people = people.append_column("addresses", pa.array(own))
        source = np.repeat(np.arange(size), 3)
        target, mails = (source + np.tile([1, 2, 3], size)) % size, np.arange(3 * size)
        mail = pa.table([mails, source, np.ones_like(mails), pa.nulls(len(mails))], schema=MAIL)
        Network(people, mail, pa.table([source, target, mails], schema=LINKS)).save(
            self.dataset.data("graph")
        )
        outsider = {"person": "olga@out.example", "name": "Olga Out", "addresses": ["olga@out.example"]}
        stored = {
            "graph/everyone": pa.Table.from_pylist([outsider, *people.to_pylist()]),
            "centrality": pa.table({"in_degree": np.arange(size)}),
            "brokers": pa.table({"broker_score": np.zeros(size)}),
            "text_rows": pa.table({"text_row": np.full(len(mails), -1)}),
            **dict.fromkeys(["texts", "embeddings", "pretrained", "llm"], pa.table({"score": np.zeros(0)})),
        }
        for name, table in stored.items():
            write_table(self.dataset.data(f"{name}.parquet"), table)

    def tag(self, name, *arguments):
        command, parser = importlib.import_module(f"tag_case.commands.{name}"), argparse.ArgumentParser()
        command.add_arguments(parser)
        self._capsys.readouterr()
        command.run(parser.parse_args(arguments, argparse.Namespace(dataset="case")))
        self.output, self.notes = self._capsys.readouterr()
        return self.output

    def label(self, number, decision, *options):
        return self.tag("label", address(number), decision, *options)

    def table(self, name, *arguments):
        return list(csv.DictReader(io.StringIO(self.tag(name, *arguments, "--csv"))))

    def having(self, **cells):
        """The numbers of the people whose rows in `tag people` have these cells."""
        rows = [row for row in self.table("people") if cells.items() <= row.items()]
        return {int(row["name"][-3:]) for row in rows}

    def repro(self):
        train.main("case")
        calibrate.main("case")
        self.output = self._capsys.readouterr().out
        return read_table(self.dataset.data("verdicts.parquet"))


@pytest.fixture
def case(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Case(capsys)
