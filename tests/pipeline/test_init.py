import hashlib
import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import yaml
from dvc.utils.serialize import load_yaml

from tag_case.sources.queries import with_query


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
        (["--source", "http://ann:hunter2@127.0.0.1:9/mail.zip"], "sends no login"),
        (["--source", "ftp://127.0.0.1:9/mail.zip?key=hunter2"], "starts with http"),
        (["--source", "http://[127.0.0.1/mail.zip?key=hunter2"], "not a valid URL"),
    ],
)
def test_a_bad_argument_is_one_line_and_makes_nothing(case_in, mail, arguments, cause):
    case = case_in("case")
    (error,) = case.init("--source", mail, *arguments, ok=False).splitlines()
    assert cause in error and "hunter2" not in error and not case.folder.exists()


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


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("samples: {}", "detector: similar\nsamples: {}", 'duplicate key "detector"'),
        ("format: 2", "format: two", "bad parameter format"),
        ("downloads: {}", "downloads: {a: {}}", "missing parameter downloads.a.url"),
    ],
)
def test_a_slip_in_params_yaml_is_one_line_and_changes_nothing(case_in, mail, old, new, cause):
    case = case_in("case").start(mail)
    case.edit("params.yaml", old, new)
    before = case.contents("*")
    (error,) = case.init("--source", "http://127.0.0.1:9/mail.zip", ok=False).splitlines()
    assert cause in error and case.contents("*") == before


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


@pytest.mark.parametrize("name", ["a${y}", "{1}", os.fsdecode(b"caf\xe9")])
def test_a_path_that_dvc_cannot_work_in_is_refused(case_in, mail, name):
    (error,) = (case := case_in(name)).init("--source", mail, ok=False).splitlines()
    assert "keep the case elsewhere" in error and not case.folder.exists()


@pytest.mark.parametrize(
    ("typed", "value"), [("passage: ", "passage: "), ("'a: '", "a: "), ("query ", "query "), ("null", None)]
)
def test_a_prompt_is_kept_as_it_was_typed(case_in, mail, typed, value):
    case = case_in("case").start(mail, f"--set=embed.prompt={typed}")
    assert load_yaml(case.folder / "params.yaml")["embed"]["prompt"] == value


def test_a_url_is_fetched_and_checked_and_its_token_stays_out_of_git(case_in, mail, tmp_path):
    class WithToken(SimpleHTTPRequestHandler):
        def do_GET(self):
            super().do_GET() if self.path.endswith("?key=hunter2") else self.send_error(403)

    archive = Path(shutil.make_archive(tmp_path / "www/mail", "gztar", mail))
    with HTTPServer(("127.0.0.1", 0), partial(WithToken, directory=archive.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, case = f"http://127.0.0.1:{server.server_port}/{archive.name}?key=hunter2", case_in("case")
        case.init("--source", f"{url}#sha256={'0' * 64}")
        assert "0" * 64 in case.run("dvc", "repro", "parse", ok=False)
        case.init("--source", f"{url}#sha256={hashlib.sha256(archive.read_bytes()).hexdigest()}")
        assert case.repro("parse") == ["download", "read", "parse"] and "600 messages" in case.output
        server.shutdown()
    case.repro("--force", "--single-item", "download")  # as after an upgrade, when the URL has expired
    case.commit()
    assert "hunter2" not in case.run("git", "log", "--patch", "--all")
    assert [name for name, content in case.contents("**/*").items() if b"hunter2" in content] == [
        ".tag/urls/mail"
    ]


def test_urls_that_differ_in_their_query_are_two_sources_unless_one_renews_the_other(case_in):
    case, url = case_in("case"), "http://127.0.0.1:9/mail.zip"
    case.init("--source", f"{url}?token=old")
    case.init("--source", f"{url}?part=1", "--source", f"{url}?part=2")
    downloads = load_yaml(case.folder / "params.yaml")["downloads"]  # as DVC reads a URL inside braces
    assert [entry["url"] for entry in downloads.values()] == [url, url]
    assert [with_query(case.folder, name, url) for name in downloads] == [f"{url}?part=1", f"{url}?part=2"]
    assert with_query(case.folder, "mail", "http://127.0.0.1:9/elsewhere") is None
