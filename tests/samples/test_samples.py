import io
import os
import subprocess
import sys
import tarfile
from collections import Counter
from email import message_from_bytes
from itertools import combinations
from pathlib import Path

import networkx as nx
import pytest

from tag_core.base.addresses import parse_addresses
from tag_core.rank.labels import read_labels
from tag_core.read.formats.xml.reports import read_reports
from tag_core.read.formats.xml.settings import XmlSettings
from tag_core.read.reader import SourceFile
from tag_core.samples.sample import write_sample
from tag_core.samples.settings import SampleSettings


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("kind", ["company", "criminal"])
def test_a_seed_gives_the_same_bytes_in_another_process(tmp_path, kind):
    (tmp_path / "params.yaml").write_text(f"samples: {{one: {{kind: {kind}, seed: 3}}}}")
    environment = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-m", "tag_case.runtime.launch", str(os.getpid()), "sample", "one"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    for seed in (3, 4):
        write_sample(tmp_path / str(seed), SampleSettings(kind=kind, seed=seed))
    assert contents(tmp_path / "data/samples/one") == contents(tmp_path / "3") != contents(tmp_path / "4")


@pytest.mark.parametrize("seed", range(5))
def test_the_criminal_network_has_the_papers_shape(tmp_path, seed):
    source, _ = write_sample(tmp_path, SampleSettings(kind="criminal", seed=seed))
    reports = read_reports(SourceFile("r", "r", b"", io.BytesIO(source.read_bytes())), XmlSettings())
    graph = nx.Graph(pair for report in reports for pair in combinations(report.to, 2))
    suspects = graph.subgraph(label.person for label in read_labels(tmp_path / "labels.csv"))
    assert (len(graph), graph.number_of_edges(), len(suspects)) == (635, 775, 18)
    assert nx.is_connected(graph)
    assert nx.radius(suspects) == 2


def test_the_company_has_copies_aliases_and_subjects_who_blend_in(tmp_path):
    source, _ = write_sample(tmp_path, SampleSettings(kind="company"))
    with tarfile.open(source) as archive:
        copies = [message_from_bytes(archive.extractfile(member).read()) for member in archive]
    mails = {(mail["From"], mail["Date"]): mail for mail in copies}.values()
    sent = Counter(parse_addresses(mail["From"])[0] for mail in mails)
    subjects = {label.person for label in read_labels(tmp_path / "labels.csv")}
    assert 2300 < len(mails) < 2700 < len(copies)
    assert 301 < len(sent) <= 307
    assert all(address.endswith(".example") for address in sent)
    assert len(subjects & sent.keys()) == 24
    assert len(subjects & {address for address, _ in sent.most_common(24)}) < 12
    assert {part.get_filename() for mail in mails for part in mail.walk()} == {
        None,
        "invoice.txt",
        "readings.csv",
    }
    assert {"RE:", "FW:"} <= {mail["Subject"][:3] for mail in mails}
