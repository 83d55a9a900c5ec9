"""What the server holds between requests, and how it follows the case's files."""

import logging
import threading
import time
from collections import deque
from contextlib import suppress

from tag_case.runtime.workspace import Dataset
from tag_case.web.run import Run, stamp_of_run
from tag_core.base.errors import TagError

POLL_SECONDS = 1


class Desk:
    """It keeps the last run that loaded whole, so it goes on working while DVC deletes and rewrites files."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.news: deque[str] = deque(maxlen=3)  # for the next page to tell
        self.last_search: tuple[str, str] | None = None
        self._run: Run | None = None
        self._tried: object = None
        self._fault = "the case could not be loaded, and `tag serve` has printed why"
        self._loading = threading.Lock()

    @property
    def run(self) -> Run:
        if not self._run:
            self._load()
        if not self._run:
            raise NoResults(self._fault)
        return self._run

    def watch(self) -> None:
        """Never returns."""
        while True:
            try:
                self.refresh()
            except Exception:  # the next run of the pipeline may mend it, so the watch goes on
                logging.exception("The case's results could not be loaded")
                time.sleep(30 * POLL_SECONDS)
            time.sleep(POLL_SECONDS)

    def refresh(self) -> None:
        self._load()
        with suppress(TagError, OSError):  # the page that needs what failed will say so
            if self._run:
                self._run.prepare()

    def _load(self) -> None:
        with self._loading:
            if (stamp := stamp_of_run(self.dataset)) == self._tried:
                return
            self._tried, old = stamp, self._run
            try:
                if old and not old.is_superseded():
                    return
                new = Run(self.dataset)
                if old:
                    new.prepare()
            except (TagError, OSError) as error:
                self._fault = str(error)
                return
            if stamp_of_run(self.dataset, with_lock=False) == new.stamp:  # else files changed while it loaded
                self._run = new
                self.news += ["These are the case's new results."] * bool(old)


class NoResults(TagError):
    """The case has not been indexed yet."""
