"""Small cases with made-up scores, so that what the report must show is known in advance."""

import hashlib
import json
import sys
from contextlib import chdir
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
import yaml

from stages import embed, index, report, texts
from tag_case.results.findings import load_findings, load_mail
from tag_case.runtime.workspace import Dataset
from tag_case.setup.case_files import start_files
from tag_core.base.store import table_writer, write_json, write_table
from tag_core.extract.schema import DOCUMENTS
from tag_core.graph.build import build_network
from tag_core.graph.settings import Scope
from tag_core.parse.edges import edges_of
from tag_core.parse.schema import MESSAGES
from tag_core.rank.roles import Known, Roles
from tag_core.report.dossier.dossier import dossier_of
from tests.hostile import CONTROLS, SCRIPT, overwrite


def message(sender, to, subject="", text="", day=0, **others):
    record = {"sender": sender, "to": to, "subject": subject, "text": text, "quoted": "", "cc": [], "bcc": []}
    record["date"] = None if day is None else datetime(2024, 1, 1, 12, tzinfo=UTC) + timedelta(days=day)
    record |= {"bulk": False, "draft": False, "attachments": [], "former_ids": [], **others}
    name = hashlib.sha256(repr(record).encode()).hexdigest()[:32]
    return {"message": name, "thread": name, "sources": [f"box/{name[:8]}.eml"], **record}


def prose(seed):
    """Forty made-up words, which no other seed shares."""
    letters = np.random.default_rng(seed).choice(list("abcdefghijklmnopqrstuvwxyz"), (40, 7))
    return " ".join(map("".join, letters))


@dataclass
class Case:
    root: Path
    messages: list

    def __enter__(self):
        self._inside = chdir(self.root)
        self._inside.__enter__()

    def __exit__(self, *error):
        self._inside.__exit__(*error)

    def report(self, file):
        return self.root / "reports" / "case" / file

    def dossier(self, lead=1):
        findings = self.findings()
        return dossier_of(findings, findings.leads[lead - 1])

    def findings(self):
        with self:
            return load_findings(Dataset("case"), load_mail(Dataset("case")))


def make_case(root, messages, scores=None, subjects=(), drove=None, scope=None, settings=None):
    """`scores` maps addresses to scores, and `drove` maps subject lines to their mail's score."""
    table = pa.Table.from_pylist(messages, MESSAGES)
    data = root / "data" / "case"
    with table_writer(data / "messages.parquet", MESSAGES) as writer:
        writer.write_table(table, row_group_size=7)
    network = build_network(table, edges_of(table), scope or Scope())
    network.save(data / "graph")
    overwrite(data / "graph", "eve@x.com", name=SCRIPT + CONTROLS)
    overwrite(data / "graph", "staff0@x.com", writes_for="boss@x.com")
    overwrite(data / "graph", "boss@x.com", mail_missing=True)
    write_table(data / "documents.parquet", DOCUMENTS.empty_table())
    people, count = network.people["person"].to_pylist(), len(network)
    score = np.array([(scores or {}).get(person, 0.0) for person in people])
    known = np.isin(people, subjects)
    in_degree = (network.counts > 0).sum(axis=0)
    subjects_of = table["subject"].take(network.mail["row"]).to_pylist()
    tables = {
        "centrality": {"in_degree": in_degree, "out_degree": (network.counts > 0).sum(axis=1)},
        "brokers": {
            "broker_score": np.arange(count, dtype=float),
            "broker": score == 0.9,
            "community": np.arange(count) % 2,
            "communities": [[0, 1]] * count,
        },
        "scores": {
            "score": score,
            "label": pa.array(np.where(known, "subject", None), pa.string()),
            "role": pa.array(np.where(known, "guide", None), pa.string()),
            "similar_score": score,
            "standing_score": in_degree.astype(float),
        },
        "verdicts": {
            "verdict": np.where(known, "subject", np.where(score > 0.75, "flag", "review")),
            "p_value": pa.nulls(count, pa.float64()),
            "messages": network.party.sum(axis=1).astype(int),
        },
        "mail_scores": {"similar": [drove.get(subject, 0.0) for subject in subjects_of]} if drove else {},
        "skipped": {"source": ["mail"], "path": ["=bad" + CONTROLS], "reason": ["not mail"]},
    }
    notes = {"detector": "default", "weights": json.dumps({"similar": 3, "standing": 1})}
    notes["roles"] = Roles(*[Known(np.flatnonzero(known))] * 2, Known()).to_json()
    for name, columns in tables.items():
        write_table(data / f"{name}.parquet", pa.table(columns), notes)
    counts = {"read": len(table) + 1, "duplicates": 0, "skipped": 1}
    source = {"name": "mail" + SCRIPT, "sha256": "ab", "kept": len(table), "skipped_why": {"not mail": 1}}
    write_json(data / "intake.json", {"sources": [source | counts], **counts})
    write_json(data / "guarantee.json", {"flag_above": 0.75, "clear_below": None, "statements": ["A bound."]})
    write_json(data / "labels.json", {"absent": ["gone" + SCRIPT]})
    files = {role: f"{role}.csv" for role in ("labels", "decisions", "merges")}
    params = {section: {} for section in report.SECTIONS} | {"report": settings or {}, "detector": "default"}
    params |= {"format": 2, "embed": {"model": "hashed"}, "datasets": {"case": {**files, "synthetic": True}}}
    (root / "params.yaml").write_text(yaml.safe_dump(params))
    start_files(root, ["case"])
    case = Case(root, messages)
    with case:
        for stage in (index, texts, embed, report):
            stage.main("case")
    return case


@pytest.fixture(scope="session")
def made():
    """The makers of messages and cases, and the hostile strings."""
    return sys.modules[__name__]


@pytest.fixture(scope="session")
def case(tmp_path_factory):
    ann, bob, boss, eve = "ann@x.com", "bob@x.com", "boss@x.com", "eve@x.com"
    staff = [f"staff{number}@x.com" for number in range(12)]
    messages = [
        message(ann, [boss], "Side deal", "Keep the Raptor\nhedge off the books. " + prose(1), 10),
        message(
            boss, [ann], "RE: Side deal", prose(2), 11, quoted="> Keep the Raptor\n> hedge off the books"
        ),
        message(boss, [ann, bob], "Valuation", "Don\u2019t tell Rene\u0301e (50% + fees). " + prose(3), 40),
        message(boss, [ann], "Again", prose(3), 41),
        message(bob, [ann], "Thanks", "ok", 42),
        message(bob, [ann, *staff], "To everyone", prose(4), 43),
        message(bob, [ann], "Newsletter", prose(5), 44, bulk=True),
        message(ann, [bob], "Undated raptor", prose(6), None, from_header="Ann Archer <ann@x.com>"),
        message(bob, [ann], "Lunch", prose(7), 200, from_header="Bob Archer <bob@x.com>"),
        message("out@y.org", [ann], "From outside", "The RAPTOR hedge is off the books, they say.", 5),
        message(
            eve,
            [bob],
            "=cmd|' /C calc'!A0" + SCRIPT + CONTROLS,
            "@SUM(1) needle </pre></style>" + SCRIPT + CONTROLS + "\nExhibits\n" + prose(8),
            60,
            quoted="-2+3" + SCRIPT + CONTROLS,
            sources=["+box/" + SCRIPT + CONTROLS, "a/second/copy"],
            attachments=[{"name": SCRIPT, "type": "text/html", "size": 5, "sha256": "ab" * 32}],
        ),
        message("=1+1@x.com", [eve], "Sum", prose(9), 61),
        *(message(person, [bob], "Rota", prose(20 + n), 70 + n) for n, person in enumerate(staff)),
    ]
    drove = {"Newsletter": 9, "To everyone": 8, "Thanks": 7, "Valuation": 6, "Again": 5, "Side deal": 4}
    drove |= {"RE: Side deal": 3, "Undated raptor": 2, "Lunch": 1}
    scores = {boss: 1.0, ann: 0.9, eve: 0.8, bob: 0.5}
    root = tmp_path_factory.mktemp("report") / "kestrel-case"
    return make_case(root, messages, scores, [boss], drove, Scope(domains=("x.com",)), {"exhibits": 4})


@pytest.fixture
def tag(case, run_tag, monkeypatch):
    """Run a command in the case, and give what it printed or its error."""

    def made_up_ranking(dataset, mail):
        return SimpleNamespace(now=lambda: load_findings(dataset, mail), score_mail=lambda: None)

    monkeypatch.setattr("tag_case.results.live_ranking.LiveRanking", made_up_ranking)

    def run(*words, inside=case):
        with inside:
            return run_tag(*words)

    return run
