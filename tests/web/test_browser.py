"""A matter from its start to its export, by keyboard, against the real command."""

import csv
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, watched_page

expect.set_options(timeout=30_000)


@contextmanager
def served(case):
    """The server is killed at the end, with no chance to tidy up."""
    command = [sys.executable, "-m", "tag_case.cli", "serve", "--no-browser", "--case", case]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def read_a_matter(page):
    page.keyboard.press("m")
    page.keyboard.press("Enter")
    page.get_by_label("Name").fill("deal")
    page.get_by_label("A search").fill("kestrel")
    page.keyboard.press("Enter")
    title, heading = page.locator("#message h2"), page.locator("#list header")
    expect(page.locator("#message mark").first).to_have_text("kestrel")
    first = title.inner_text()
    page.keyboard.press("i")
    expect(heading).to_contain_text("0 found in 1 read")
    assert title.inner_text() != first
    page.keyboard.press("u")
    expect(heading).to_contain_text("0 found in 0 read")
    assert title.inner_text() == first
    page.keyboard.type("jknit is here, hurrah")  # the note is typed ahead, and its letters are keys too
    expect(page.locator("#note")).to_have_value("it is here, hurrah")
    page.keyboard.press("Escape")
    page.keyboard.type("jk")  # which saves it
    expect(page.locator("#message .note")).to_have_text("it is here, hurrah")
    page.keyboard.type("hrrpr")  # faster than the server answers
    expect(heading).to_contain_text("4 found in 4 read")


def read_a_sample(page):
    page.get_by_role("link", name="Recall").click()
    page.get_by_label("Another size").fill("3")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Draw 3", exact=True).click()
    expect(page.locator("#list header")).to_contain_text("3 left")
    page.keyboard.type("iii")
    page.get_by_role("link", name="See how much you have found").click()
    expect(page.locator("#statement")).to_contain_text("with 95% confidence")


def keep_place_among_people(page):
    page.keyboard.press("2")
    page.get_by_role("link", name="In the whole case").click()
    page.get_by_role("link", name="Messages").click()
    expect(page.locator("[aria-sort=descending]")).to_have_text("Messages")
    page.keyboard.press("/")
    expect(page.locator("#filter")).to_be_focused()
    page.keyboard.type("cle")
    expect(page.locator("#found")).to_have_text("7 people")
    page.keyboard.press("Escape")
    page.keyboard.type("jjjjjj")
    sixth = page.locator("td.name a").nth(5)
    expect(sixth).to_be_focused()
    name, top = sixth.inner_text(), page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text(name)
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(sixth).to_be_focused()
        assert (sixth.inner_text(), page.input_value("#filter"), page.evaluate("scrollY")) == (
            name,
            "cle",
            top,
        )
        expect(page.locator("[aria-sort=descending]")).to_have_text("Messages")
    assert top > 0


def test_a_matter_from_its_start_to_its_export(browser, cases, tmp_path):
    case = shutil.copytree(cases / "finished", tmp_path / "case")
    size = {"width": 683, "height": 500}
    with served(case) as link, watched_page(browser, link, viewport=size) as page:
        assert link.startswith("http://127.0.0.1:")
        page.goto(f"{link}search?q=needle")
        expect(page.locator("#message")).to_contain_text("window.hacked")
        assert page.evaluate("window.hacked") is None
        read_a_matter(page)
        read_a_sample(page)
        keep_place_among_people(page)
    with served(case) as again, watched_page(browser, again) as page:
        assert again != link
        page.goto(again)
        expect(page.locator("#list header")).to_contain_text("4 found in 7 read")
        page.keyboard.press("3")
        expect(page.locator(".chronology")).to_contain_text("it is here, hurrah")
        page.get_by_role("button", name="Export…").click()
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("Exported")
    (folder,) = (case / "exports").iterdir()
    produced, withheld = (
        list(csv.DictReader((folder / name).read_text("utf-8-sig").splitlines()))
        for name in ("messages.csv", "withheld.csv")
    )
    assert produced and withheld and len(produced) + len(withheld) == 4
