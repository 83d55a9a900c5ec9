import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import yaml
from dvc.utils.serialize import load_yaml


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--source", "gone.mbox"], "gone.mbox does not exist"),
        (["--source", "."], "inside its source"),
        (["--labels", "gone.csv"], "gone.csv"),
        (["--set", "calibrate.epsilom=0.1"], "unknown parameter calibrate.epsilom"),
        (["--set", "calibrate.epsilon_fp=7"], "calibrate.epsilon_fp (7)"),
        (["--set", "detector.x=1"], "unknown parameter detector.x"),
        (["--set", "detector"], "KEY=VALUE"),
        (["--since", "1/2/2024"], "YYYY-MM-DD"),
    ],
)
def test_a_bad_argument_is_one_line_and_makes_nothing(case_in, mail, arguments, cause):
    case = case_in("case")
    (error,) = case.init("--source", mail, *arguments, ok=False).splitlines()
    assert cause in error and not case.folder.exists()


def test_init_again_keeps_settings_and_labels_and_adds_new_defaults(case_in, mail):
    case = case_in("case").start(mail, "--domain", "Firm.example", "--two-way")
    params, labels = case.folder / "params.yaml", case.folder / "labels.csv"
    before = yaml.safe_load(params.read_text())
    params.write_text(params.read_text().replace("  delta_fn: 0.05\n", "  # my note\n"))
    labels.write_text("person,label\np5@firm.example,0\n")
    case.init()
    assert yaml.safe_load(params.read_text()) == before and "# my note" in params.read_text()
    assert "already holds other labels" in case.init("--labels", mail.parent / "known.csv", ok=False)
    assert labels.read_text() == "person,label\np5@firm.example,0\n"


def test_a_moved_source_is_replaced_and_a_second_one_joins(case_in, mail, tmp_path):
    case = case_in("case").start(mail)
    moved, second = mail.rename(tmp_path / "2024"), tmp_path / "no"
    second.mkdir()
    assert "not on this machine" in case.init()
    case.init("--source", moved, "--source", second, "--source", moved)
    sources = yaml.safe_load((case.folder / "params.yaml").read_text())["sources"]
    assert {name: source["path"] for name, source in sources.items()} == {
        "source-2024": str(moved),
        "source-no": str(second),
    }


def test_another_projects_folder_is_left_alone(case_in, mail):
    case = case_in("project")
    case.folder.mkdir()
    (case.folder / "dvc.yaml").write_text("mine")
    assert "not a case" in case.init("--source", mail, ok=False)
    assert [file.name for file in case.folder.iterdir()] == ["dvc.yaml"]


def test_a_url_is_fetched_and_checked(case_in, mail, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "www/mail", "gztar", mail))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=archive.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, case = f"http://127.0.0.1:{server.server_port}/{archive.name}", case_in("case")
        case.init("--source", f"{url}#sha256={'0' * 64}")
        assert "0" * 64 in case.run("dvc", "repro", "parse", ok=False)
        case.init("--source", f"{url}#sha256={hashlib.sha256(archive.read_bytes()).hexdigest()}")
        assert case.repro("parse") == ["download", "read", "parse"] and "600 messages" in case.output
        server.shutdown()


def test_a_url_inside_braces_is_written_so_that_dvc_reads_it(case_in, mail):
    case, url = case_in("case").start(mail), "http://127.0.0.1:9/mail.zip?part=1"
    case.init("--source", url)
    assert load_yaml(case.folder / "params.yaml")["downloads"]["mail"]["url"] == url
