"""A ranking that is held in memory, and made again whenever the user's labels or decisions change."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_case.results.findings import findings_of
from tag_case.results.people import assess_now, detector_now, measures
from tag_case.runtime.params import param
from tag_case.runtime.workspace import PARAMS, ROLES, Dataset
from tag_core.rank.roles import Known
from tag_core.rank.scoring import Scored
from tag_core.report.background import Basis
from tag_core.report.correspondence import Correspondence
from tag_core.report.findings import Findings


def stamp_of(paths: Iterable[Path]) -> list[tuple[int, int, int] | None]:
    """It differs once any of these files has been written, replaced or deleted."""

    def stamp(path: Path) -> tuple[int, int, int] | None:
        try:
            found = path.stat()
        except FileNotFoundError:
            return None
        return found.st_ino, found.st_mtime_ns, found.st_size

    return list(map(stamp, paths))


class LiveRanking:
    def __init__(self, dataset: Dataset, mail: Correspondence) -> None:
        self._dataset, self._mail = dataset, mail
        self._detector, self.provisional = detector_now(dataset)
        self._measures = [self._detector.evidence.centrality] if self.provisional else measures(dataset)
        self._files = [param(Path, "datasets", dataset.name, file) for file in ("labels", "decisions")]
        self._lock = threading.Lock()
        self._stamp: object = None
        self._now: tuple[Findings, Basis]
        self._mail_scores = pa.table({})
        self._unscored: Scored | None = None  # the latest ranking, until its mail has been scored
        self._prepared = False

    def now(self) -> tuple[Findings, Basis]:
        """Its exhibits go by the ranking before, until `score_mail` has been called."""
        with self._lock:
            if (stamp := stamp_of([*self._files, Path(ROLES), PARAMS])) != self._stamp:
                self._now, self._stamp = self._rank(), stamp
            return self._now

    def score_mail(self) -> None:
        """Find the mail that drove the latest ranking. It may read every vector, so no page waits for it."""
        self.now()
        if scored := self._unscored:
            self._mail_scores = scored.mail
            with self._lock:
                self._now = replace(self._now[0], mail_scores=self._mail_scores), self._now[1]
                self._unscored = None if self._unscored is scored else self._unscored

    def prepare(self) -> None:
        """Read all that a first known subject would make the detector read, while the files are there."""
        if not self._prepared:
            with self._lock:
                self._detector.rank(Known(np.array([0])))
            self._prepared = True

    def _rank(self) -> tuple[Findings, Basis]:
        assessment = assess_now(self._dataset, self._detector, self.provisional)
        scored = self._unscored = assessment.scored
        results = [assessment.people, *self._measures]
        findings = findings_of(self._dataset, self._mail, results, scored.weights, self._mail_scores)
        guarantee = None if self.provisional else assessment.record()
        undecided = self._mail.in_scope[scored.roles.undecided]
        return findings, Basis(
            scored.detector, scored.labels, guarantee, bool(scored.roles.draw_size), undecided
        )
