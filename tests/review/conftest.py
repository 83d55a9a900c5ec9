"""A small case, made from mail files by the pipeline's own stages."""

import csv
import io
import shutil
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

from stages import extract, graph, index, parse, read
from tag_case.results.matters import matters_of, open_collection
from tag_case.runtime.workspace import Dataset
from tag_core.review.matters import Matter
from tag_core.review.review import start_matter

ADVICE = "My opinion is that the zebra arrangement cannot lawfully be kept from the auditors any longer."
FOOTER = "This note is meant only for the person to whom it is addressed and nobody else at all."
MEMO = b"A memorandum on the quagga question, which counsel has prepared in view of a lawsuit."
_USUAL = "budget lunch meeting travel invoice printer holiday schedule office report client review".split()  # noqa: SIM905


def write_mail(folder, name, sender, to, subject, body, day, files=(), answers=None):
    mail = EmailMessage()
    mail["From"], mail["To"] = f"{sender}@x.com", ", ".join(f"{each}@x.com" for each in to.split())
    mail["Subject"], mail["Message-ID"] = subject, f"<{name}@x.com>"
    if day is not None:
        mail["Date"] = format_datetime(datetime(2024, 1, 1, 9, tzinfo=UTC) + timedelta(days=day))
    if answers:
        mail["In-Reply-To"] = f"<{answers}@x.com>"
    mail.set_content(body)
    for file, content in files:
        mail.add_attachment(content, "text", "plain", filename=file)
    (folder / f"{name}.eml").write_bytes(mail.as_bytes())


def _write_all(folder):
    random = np.random.default_rng(0)

    def filler(count):
        return " ".join(random.choice(_USUAL, count))

    for number in range(120):
        sender, to = random.choice(["ann", "bob", "cy", "dee", "eve", "fay"], 2, replace=False)
        write_mail(folder, f"usual{number}", sender, to, filler(2), filler(30), number)
    for number in range(12):
        words = "falcon hedge vehicle" if number < 6 else "hedge vehicle osprey"
        pair = ("ann", "bob") if number % 2 else ("bob", "ann")
        write_mail(folder, f"deal{number}", *pair, f"Step {number}", f"{words} {filler(8)}", 20 + 3 * number)
    for number in range(15):
        write_mail(
            folder,
            f"digest{number}",
            "press",
            "cy",
            f"Clip {chr(97 + number)}",
            f"falcon {filler(3000)}",
            number,
        )
    quoted = f"\n\nOn 1 March 2024, law@x.com wrote:\n> {ADVICE}"
    write_mail(folder, "question", "ann", "law", "A question", f"May we go on?\n{FOOTER}", 59)
    write_mail(folder, "Okapi", "law", "ann", "Okapi", f"{ADVICE}\n{FOOTER}", 60, [("memo.txt", MEMO)])
    write_mail(folder, "reply", "ann", "law", "Understood", f"We shall stop.{quoted}", 61, answers="Okapi")
    write_mail(folder, "pasted", "ann", "bob", "Look", f"She writes this. {ADVICE}\n{FOOTER}", 62)
    write_mail(folder, "passed", "ann", "bob", "For you", "Read it.", 63, [("renamed.txt", MEMO)])
    write_mail(
        folder,
        "later",
        "ann",
        "dee",
        "Other things",
        f"Nothing new.\n{FOOTER}",
        64,
        [("form.txt", MEMO[-48:])],
    )
    files = [("../../ledger.txt", b"Transfers to the narwhal account")]
    write_mail(folder, "hostile", "eve", "fay", "=1+1 <script>x</script>", "See \x1b[2J this.", None, files)


def _run_stages():
    for stage, name in [(read, "mail"), (extract, "case"), (parse, "case"), (graph, "case"), (index, "case")]:
        stage.main(name)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("reviewed")
    (root / "mail").mkdir()
    _write_all(root / "mail")
    params = yaml.safe_load((Path(__file__).parents[2] / "params.yaml").read_text())
    files = {name: f"{name}.csv" for name in ("labels", "decisions", "merges")}
    params["datasets"] = {"case": params["datasets"]["company"] | files}
    params["sources"] = {"mail": {"dataset": "case", "path": "mail"}}
    (root / "params.yaml").write_text(yaml.safe_dump(params))
    for name in [*files.values(), "roles.csv", "dvc.yaml"]:
        (root / name).touch()
    with chdir(root), pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAG_WORKERS", "1")
        _run_stages()
    return root


@pytest.fixture
def case(built, tmp_path, monkeypatch, run_tag):
    """A copy of the case, as the current folder."""
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "case"))
    monkeypatch.setenv("TAG_WORKERS", "1")
    dataset = Dataset("case")
    collection = open_collection(dataset)

    return SimpleNamespace(
        dataset=dataset,
        collection=collection,
        tag=run_tag,
        table=lambda *words: list(csv.DictReader(io.StringIO(run_tag(*words, "--csv")))),
        start=lambda name="m", **given: start_matter(matters_of(dataset), collection, Matter(name, **given)),
        rows=lambda *names: collection.find([f"{name}.eml" for name in names]),
        names=lambda rows: [Path(message.sources[0]).stem for message in collection.index.fetch(rows)],
        deals=[f"deal{number}" for number in range(12)],
        write_mail=write_mail,
        run_stages=_run_stages,
    )
