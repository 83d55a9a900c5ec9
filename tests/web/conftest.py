"""One small case, made by the real stages from mail files, and copied for each test that changes it."""

import shutil
import sys
from contextlib import chdir
from datetime import datetime, timedelta, timezone
from email.message import EmailMessage
from types import SimpleNamespace

import lxml.html
import numpy as np
import pyarrow as pa
import pytest
import yaml
from werkzeug.test import Client

from stages import embed, extract, graph, index, llm, parse, read, texts
from tag_case.runtime.workspace import PIPELINE, Dataset
from tag_case.setup.case_files import start_files
from tag_case.web.access import Guard
from tag_case.web.app import make_app
from tag_case.web.desk import Desk
from tag_core.base.store import write_table
from tag_core.graph.network import Network
from tests.hostile import CONTROLS, SCRIPT, overwrite

ANN, BOB, BOSS, EVE = "Ann Archer <ann@x.com>", "Bob Baker <bob@x.com>", "Bea Boss <boss@x.com>", "eve@x.com"
FILLER = ["lunch", "rota", "parking", "printer", "budget", "travel", "meeting", "holiday", "invoice", "desk"]


def write_mail(root, box, sender, to, subject, text, day, hour=10, files=(), **headers):
    mail = EmailMessage()
    when = datetime(2024, 1, 1, hour, tzinfo=timezone(timedelta(hours=-5))) + timedelta(days=day)
    for name, value in {"From": sender, "To": to, "Subject": subject, "Date": when, **headers}.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(text)
    for name, content in files:
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    folder = root / "mail" / box / "inbox"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{len(list(folder.iterdir()))}.eml").write_bytes(mail.as_bytes())


def write_source(root):
    deal = "Keep the kestrel hedge off the books until the auditors have left"
    terms = [("terms.txt", b"The kestrel vehicle absorbs the losses"), ("key.bin", bytes(range(256)))]
    write_mail(root, "ann", BOSS, ANN, "Side deal", deal, 10, files=terms, Message_ID="<deal@x.com>")
    reply = f"Agreed, kestrel stays quiet.\n\nOn Thursday Bea wrote:\n> {deal}"
    write_mail(root, "ann", ANN, BOSS, "RE: Side deal", reply, 11, 22, In_Reply_To="<deal@x.com>")
    write_mail(root, "ann", ANN, "annie@gmail.com", "Copy", "The kestrel papers, for home", 12, 23)
    write_mail(root, "ann", ANN, "pat@y.org", "Advice", "Is the hedge lawful?", 130, Cc=BOB)
    write_mail(root, "ann", "pat@y.org", [ANN, BOSS], "Opinion", "The kestrel hedge is not lawful", 131)
    write_mail(root, "ann", ANN, "Cy Quiet <cy@x.com>", "Ledger", "Please book it as discussed", 132)
    page = [("../" + SCRIPT + ".html", SCRIPT.encode() + b"<p>needle</p>")]
    hostile = f"needle </pre>{SCRIPT}\x1b[2J\u202e\n\nOn Monday Bob wrote:\n> {SCRIPT}"
    write_mail(root, "bob", EVE, BOB, "needle " + SCRIPT, hostile, 20, files=page, X_Note=SCRIPT)
    random = np.random.default_rng(0)
    for number in range(50):
        words = " ".join(random.choice(FILLER, 12))
        to = [BOB, ANN] if number % 10 == 0 else BOB
        write_mail(root, "bob", f"clerk{number % 7}@x.com", to, f"Note {number}", words, 3 * number)
    (root / "mail" / "bob" / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0\0\0")


def index_mail():
    read.main("mail")
    for stage in (parse, extract, graph):
        stage.main("case")
    overwrite(Dataset("case").data("graph"), EVE, name=SCRIPT + CONTROLS)
    index.main("case")


def finish():
    """The stages after the index. Those that compile or train are stood in for."""
    for stage in (texts, embed, llm):
        stage.main("case")
    data = Dataset("case").data
    writes_to = Network.load(data("graph")).counts.sign().astype(int)
    degrees, people = (
        {"in_degree": writes_to.sum(axis=0), "out_degree": writes_to.sum(axis=1)},
        writes_to.shape[0],
    )
    ones = np.ones(people)
    write_table(data("centrality.parquet"), pa.table(degrees | {"pagerank": ones, "betweenness": ones}))
    brokers = {"broker_score": ones, "broker": ones < 0, "community": ones.astype(int)}
    write_table(data("brokers.parquet"), pa.table(brokers))
    write_table(data("pretrained.parquet"), pa.table({"score": ones[:0]}))


@pytest.fixture(scope="session")
def made():
    return sys.modules[__name__]


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    """The case as it is after the stage `index`, and after all stages."""
    root = tmp_path_factory.mktemp("web") / "indexed"
    write_source(root)
    params = yaml.safe_load((PIPELINE / "params.yaml").read_text())
    files = {role: f"{role}.csv" for role in ("labels", "decisions", "merges")}
    scope = params["datasets"]["company"]["scope"] | {"domains": ["x.com"]}
    params["datasets"] = {"case": {**files, "synthetic": False, "scope": scope}}
    params |= {"sources": {"mail": {"dataset": "case", "path": "mail"}}, "samples": {}, "detector": "circle"}
    params["embed"]["model"] = "hashed"
    (root / "params.yaml").write_text(yaml.safe_dump(params))
    start_files(root, ["case"])
    (root / "labels.csv").write_text("person,label\nboss@x.com,1\n")
    with chdir(root):
        index_mail()
    with chdir(shutil.copytree(root, root.with_name("finished"))):
        finish()
    return root.parent


@pytest.fixture
def open_case(cases, tmp_path, monkeypatch):
    def open_copy(state="finished"):
        monkeypatch.chdir(shutil.copytree(cases / state, tmp_path / "kestrel-case"))
        desk = Desk(Dataset("case"))
        client = Client(Guard(make_app(desk), "secret"))

        def parsed(response, status):
            assert response.status_code == status, response.text
            return lxml.html.fromstring(response.text)

        def get(address, status=200, **query):
            address = address if address.startswith("/") else f"/secret/{address}"
            return parsed(client.get(address, query_string=query or None, follow_redirects=True), status)

        def post(address, status=200, **form):
            return parsed(client.post(f"/secret/{address}", data=form, follow_redirects=True), status)

        return SimpleNamespace(desk=desk, client=client, get=get, post=post)

    return open_copy


@pytest.fixture
def site(open_case):
    return open_case()


@pytest.fixture
def worked(site):
    """With the matter "deal", in which the first hits for "kestrel" are marked."""
    site.post("matter", name="deal", query="kestrel", until="2024-04-30")
    for query, grade in [
        ("filename:terms", "hot"),
        ("Agreed", "relevant"),
        ("Opinion", "relevant"),
        ("Note", "irrelevant"),
    ]:
        found = site.get("search", q=query)
        message = found.get_element_by_id("message").get("data-id")
        site.post("mark", matter="deal", message=message, grade=grade, note=SCRIPT)
    return site
