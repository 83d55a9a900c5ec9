"""A small indexed case, whose every message is there for some test."""

import hashlib
import sys
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pyarrow as pa
import pytest
import yaml

from stages import embed, texts
from tag_core.base.store import FORMAT_VERSION, table_writer, write_table
from tag_core.extract.schema import DOCUMENTS
from tag_core.graph.build import build_network
from tag_core.graph.settings import Scope
from tag_core.parse.edges import edges_of
from tag_core.parse.schema import MESSAGES
from tag_core.review.features import build_features
from tag_core.search.build import build_index
from tag_core.search.index import MailIndex

CONTROLS = "\x1b[2J\x1b]0;owned\x07\x9b31m\u202e"


def message(sender, to, subject="", text="", day=0, **others):
    record = {"sender": sender, "to": to, "subject": subject, "text": text, "quoted": "", "cc": [], "bcc": []}
    record["date"] = None if day is None else datetime(2024, 1, 1, 12, tzinfo=UTC) + timedelta(days=day)
    record |= {"bulk": False, "draft": False, "attachments": [], "former_ids": [], **others}
    name = hashlib.sha256(repr(record).encode()).hexdigest()[:24]
    return {"message": name, "thread": name, "sources": [f"box/{name[:8]}.eml"], **record}


def attachment(name, text="", problem=None, members=()):
    """It serves as a message's attachment and as its row of documents.parquet."""
    sha256 = hashlib.sha256(repr([text, problem, members]).encode()).hexdigest()
    listed = {"name": name, "type": "application/octet-stream", "size": 1234, "sha256": sha256}
    return listed | {"text": text, "problem": problem, "detail": "", "members": list(members)}


def make_index(data, messages, scope=None):
    table = pa.Table.from_pylist(messages, MESSAGES)
    with table_writer(data / "messages.parquet", MESSAGES) as writer:
        writer.write_table(table, row_group_size=7)
    build_network(table, edges_of(table), scope or Scope()).save(data / "graph")
    files = [file for message in messages for file in message["attachments"] or ()]
    for file in files:
        files += file["members"]
    distinct = {file["sha256"]: file for file in files}
    write_table(
        data / "documents.parquet", pa.Table.from_pylist([distinct[h] for h in sorted(distinct)], DOCUMENTS)
    )
    build_index(data, workers=2)
    return MailIndex(data / "index")


def make_case(root, messages, scope=None):
    index = make_index(root / "data" / "case", messages, scope)
    build_features(index, index.folder)
    params = {"format": FORMAT_VERSION, "detector": "default", "embed": {"model": "hashed"}}
    params["datasets"] = {"case": {}}
    (root / "params.yaml").write_text(yaml.safe_dump(params))
    with chdir(root):
        texts.main("case")
        embed.main("case")
    return SimpleNamespace(root=root, index=index, messages=messages)


@pytest.fixture(scope="session")
def made():
    return sys.modules[__name__]


@pytest.fixture(scope="session")
def case(tmp_path_factory):
    ann, bob, boss = "ann@x.com", "bob@x.com", "boss@x.com"
    staff = [f"staff{number}@x.com" for number in range(21)]
    ledger = attachment("ledger_2024.xls", "Transfers to the Cayman account, by quarter")
    files = [attachment("books.zip", members=[ledger]), attachment("scan.pdf", problem="encrypted")]
    deal = message(
        ann, [boss], "Side deal", "Keep the Raptor\nhedge off the books.", 10, former_ids=["f0" * 12]
    )
    reply = {"quoted": "> Keep the Raptor\n> hedge off the books", "thread": deal["thread"]}
    box = [{"sources": [f"mail/bob-a/inbox/{number}"]} for number in range(5)]
    messages = [
        message(boss, [ann], "RE: Side deal", "Agreed, and quietly.", 11, **reply),
        deal,
        message(
            boss, [ann, bob], "Valuation", "Don\u2019t tell Rene\u0301e (50% + fees).", 40, utc_offset=-480
        ),
        message(boss, [ann], "Again", "Don\u2019t tell Rene\u0301e (50% + fees), I said.", 41),
        message(ann, [bob], "Figures", "See these.", 42, attachments=files, cc=["pat@eu.y.org"], **box[0]),
        message(bob, [ann, *staff], "To everyone", "Cake today.", 43, **box[1]),
        message(bob, [ann], "Newsletter", "Raptors are birds.", 44, bulk=True, **box[2]),
        message(ann, [bob], "Undated raptor", "Hm.", None, from_header="Ann Archer <ann@x.com>", **box[3]),
        message(
            bob, [ann], "Lunch", "東京都で\n会議します", 200, from_header="Bob Archer <bob@x.com>", **box[4]
        ),
        message(
            "out@y.org",
            [ann],
            "From outside",
            "The RAPTOR hedge is off the books, they say.",
            5,
            from_header="Greg Whalley <out@y.org>",
        ),
        message(ann, [boss], "Home copy", "For later.", 50, bcc=["annie77@gmail.com"]),
        message(ann, ["press@z.org"], "Unsent", "Shall I?", 51, draft=True),
        message(
            boss,
            [bob],
            "=cmd|x" + CONTROLS,
            "needle" + CONTROLS,
            60,
            attachments=[attachment(CONTROLS, "pin")],
        ),
    ]
    return make_case(tmp_path_factory.mktemp("case"), messages, Scope(domains=("x.com",)))


@pytest.fixture
def tag(case, run_tag):
    """Run a command in the case, and give what it printed or its error."""

    def run(*words, inside=case):
        with chdir(inside.root):
            return run_tag(*words)

    return run
