import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import ValidationError

from stages import download as stage
from tag_core.base.errors import TagError
from tag_core.read.download import fetch as module
from tag_core.read.download.fetch import download
from tag_core.read.download.settings import Download

BODY = bytes(range(256)) * 5000
SHA256 = hashlib.sha256(BODY).hexdigest()
WHOLE = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(BODY) + BODY
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(BODY), BODY)


@pytest.fixture(scope="module")
def site():
    ended = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            moved = b"HTTP/1.1 302 Found\r\nContent-Length: 0\r\nLocation: %b\r\n\r\n"
            answers = {
                "/whole": WHOLE,
                "/caf%C3%A9%20mail": WHOLE,
                "/chunked": CHUNKED + b"0\r\n\r\n",
                "/moved": moved % b"/whole",
                "/short": WHOLE[:-1],
                "/short-chunked": CHUNKED,
                "/part": WHOLE.replace(b"200 OK", b"206 Partial", 1),
                "/loop": moved % b"/loop",
                "/ftp": moved % b"ftp://127.0.0.1:%d/whole" % self.server.server_port,
            }
            if self.path == "/silent":
                ended.wait()
            else:
                self.wfile.write(answers.get(self.path, b"HTTP/1.1 404 Not Found\r\n\r\n"))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        ended.set()
        server.shutdown()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.mark.parametrize("path", ["/whole", "/chunked", "/moved", "/café mail"])
def test_a_whole_file_arrives(site, tmp_path, path):
    assert download(Download(url=site + path, sha256=SHA256.upper(), file="mail"), tmp_path) == SHA256
    assert (tmp_path / "mail").read_bytes() == BODY


@pytest.mark.parametrize(
    ("path", "sha256", "cause"),
    [
        ("/whole", "0" * 64, f"has the checksum {SHA256}"),
        ("/short", None, "cut short"),
        ("/short-chunked", None, "cut short"),
        ("/part", None, "206"),
        ("/absent?token=secret", None, "/absent: the server answered 404 Not Found$"),
        ("/loop", None, "infinite loop"),
        ("/ftp", None, "redirects from http to ftp"),
    ],
)
def test_a_fault_is_one_line_and_leaves_nothing(site, tmp_path, path, sha256, cause):
    with pytest.raises(TagError, match=cause) as fault:
        download(Download(url=site + path, sha256=sha256, file="mail"), tmp_path)
    assert "\n" not in str(fault.value)
    assert not list(tmp_path.iterdir())


def test_a_silent_server_is_given_up_on(site, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(TagError, match="timed out"):
        download(Download(url=site + "/silent", file="mail"), tmp_path)


def test_a_login_is_refused(site):
    with pytest.raises(ValidationError, match="sends no login"):
        Download(url=site.replace("//", "//ann:secret@") + "/whole", file="mail")


@pytest.mark.parametrize("change", [{"url": "file:///mail"}, {"file": "../mail"}, {"sha256": "abc"}])
def test_bad_settings(site, change):
    with pytest.raises(ValidationError, match=next(iter(change))):
        Download(**{"url": site, "file": "mail", **change})


def test_the_stage_prints_the_hash_when_none_was_given(site, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    downloads = {"one": {"url": site + "/whole", "file": "mail.bin"}}
    sources = {"one": {"dataset": "case", "path": "data/downloads/one/mail.bin"}}
    (tmp_path / "params.yaml").write_text(json.dumps({"downloads": downloads, "sources": sources}))
    stage.main("one")
    assert f"downloads.one.sha256 to {SHA256}" in capsys.readouterr().out
    assert (tmp_path / "data/downloads/one/mail.bin").read_bytes() == BODY
