"""The manual's links lead somewhere, and its walkthrough can be followed."""

import os
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tag_case.cli import COMMANDS
from tag_core.samples.sample import write_sample
from tag_core.samples.settings import SampleSettings
from tests.imports import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
# What these print depends on the scores, whose last digits depend on the CPU.
SCORED = ("tag people", "tag explain", "tag next")


def links(page):
    """The file and the heading that each link within the project names."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
        file, _, heading = target.partition("#")
        yield (page.parent / file).resolve() if file else page, heading


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    found = {(page.name, file, heading) for page in PAGES for file, heading in links(page)}
    assert not [
        link for link in found if not link[1].exists() or (link[2] and link[2] not in headings(link[1]))
    ]
    assert not set(PAGES[1:]) - {file for _, file, _ in found}


def test_every_command_is_listed():
    listed = (ROOT / "docs/reference/commands.md").read_text()
    assert set(re.findall(r"^\| `tag (\w+)", listed, re.MULTILINE)) == set(COMMANDS)


def test_the_walkthrough_prints_what_it_shows(tmp_path):
    write_sample((folder := tmp_path / "clone") / "data/samples/company", SampleSettings(kind="company"))
    options = {"shell": True, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    options["env"] = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "BROWSER": "true",
    }
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text(), re.DOTALL)
    steps = "".join(blocks).replace("~", str(tmp_path)).split("$ ")[1:]
    assert len(steps) > 10
    for command, *shown in map(str.splitlines, steps):
        if command.startswith("cd "):
            folder = Path(command.removeprefix("cd "))
        elif command == "tag serve":
            with subprocess.Popen(f"exec {command}", cwd=folder, **options) as server:
                try:
                    assert "kickbacks" in opened(server.stdout)
                finally:
                    server.kill()
        else:
            done = subprocess.run(command, cwd=folder, **options)
            assert done.returncode == 0, done.stdout
            printed = [line in done.stdout for line in shown if line not in ("", "...")]
            assert (any if command.startswith(SCORED) else all)(printed), f"{command}\n{done.stdout}"


def opened(output):
    """The page behind the first link that is printed."""
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    for line in output:
        if link := re.search(r"http://\S+", line):
            return browser.open(link[0], timeout=60).read().decode()
    pytest.fail("no link was printed")
