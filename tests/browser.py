"""The system's Chromium, for the tests that need a browser."""

import os
import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def watched_page(browser, allowed, **options):
    """A script error, a refusal by the policy, or a request for anything but `allowed` fails the test."""
    page, faults = browser.new_page(**options), []
    page.set_default_timeout(30_000)
    page.on("console", lambda entry: "Failed to load resource" in entry.text or faults.append(entry.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
