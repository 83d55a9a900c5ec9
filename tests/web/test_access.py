import socket
from types import SimpleNamespace

import pytest
from werkzeug.test import Client

from tag_case.commands import serve
from tag_case.web.access import Guard
from tag_case.web.app import make_app
from tag_core.base.errors import TagError


def test_no_route_answers_without_the_link(site):
    for rule in make_app(site.desk).url_map.iter_rules():
        for prefix in ("", "/secre", "/secrets", "/é", "//secret"):
            path = prefix + rule.rule.replace("<name>", "base.css").replace("<path:filename>", "workspace.js")
            for method in rule.methods:
                response = site.client.open(
                    environ_overrides={"PATH_INFO": path.encode().decode("latin-1")}, method=method
                )
                assert response.status_code == 403, (method, path)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:80"},
        {"Host": "localhost:80@rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:8000"},  # another server on this machine
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_another_site_can_neither_read_nor_write_even_with_the_link(site, headers):
    assert site.client.get("/secret/search", headers=headers).status_code == 403
    form = {"name": "planted", "query": "kestrel"}
    assert site.client.post("/secret/matter", data=form, headers=headers).status_code == 403
    assert site.desk.run.matters.names() == []
    own = {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}
    assert site.client.post("/secret/matter", data=form, headers=own).status_code == 303


def test_the_link_is_kept_from_cookies_referrers_and_caches(site):
    for address in ("/secret/", "/secret/search", "/secret/static/workspace.js", "/secret/nowhere", "/"):
        headers = site.client.get(address).headers
        assert "Set-Cookie" not in headers
        assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("same-origin", "no-store")
        policy = headers["Content-Security-Policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )


def test_the_ticket_that_a_browser_is_started_with_works_once(site):
    client = Client(Guard(make_app(site.desk), "secret", "ticket"))
    assert client.get("/ticket").headers["Location"] == "/secret/"
    assert client.get("/ticket").status_code == 403


def test_a_form_cannot_send_the_user_elsewhere(site):
    form = {"who": "ann@x.com", "decision": "cleared", "then": "//other.example/secret/"}
    assert site.client.post("/secret/label", data=form).headers["Location"] == "/secret/"


def test_an_attachment_is_only_ever_a_download(site, made):
    (link,) = site.get("search", q="needle").xpath("//ul[contains(@class, 'files')]//a/@href")
    response = site.client.get(link)
    assert response.data.startswith(made.SCRIPT.encode())
    assert (response.mimetype, response.headers["X-Content-Type-Options"]) == (
        "application/octet-stream",
        "nosniff",
    )
    assert response.headers["Content-Disposition"].startswith("attachment;")
    assert "/" not in response.headers["Content-Disposition"]


def test_a_port_that_is_taken_is_told_in_a_line(site):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(TagError, match="leave out --port"):
        serve.run(SimpleNamespace(port=taken.getsockname()[1], no_browser=True, dataset="case"))
