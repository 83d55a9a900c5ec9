"""A ranking that is held in memory, and made again whenever the user's labels or decisions change."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_case.results.findings import findings_of, stored_basis
from tag_case.results.people import assess_now, detector_now, measures, scores_are_current
from tag_case.runtime.params import param
from tag_case.runtime.workspace import PARAMS, ROLES, Dataset
from tag_core.base.errors import TagError
from tag_core.base.store import read_table
from tag_core.calibrate.judgement import Judgement
from tag_core.calibrate.settings import CalibrateSettings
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
    """It starts from the stored scores if they are current, since a detector takes seconds to prepare."""

    def __init__(self, dataset: Dataset, mail: Correspondence) -> None:
        self._dataset, self._mail = dataset, mail
        self._detector, self.provisional = detector_now(dataset)
        self._measures = [self._detector.evidence.centrality] if self.provisional else measures(dataset)
        files = [param(Path, "datasets", dataset.name, file) for file in ("labels", "decisions")]
        self._files = [*files, Path(ROLES), PARAMS]
        self._lock = threading.Lock()
        self._held: tuple[object, Findings] | None = None  # with the stamp of the files that it follows
        self._unscored: Scored | None = None  # the latest ranking, until its mail has been scored
        self._prepared = False
        stamp = stamp_of(self._files)
        with suppress(TagError):  # a fault in the user's files is told when the ranking is asked for
            if scores_are_current(dataset):
                self._held = stamp, self._stored()

    def now(self) -> Findings:
        """Its exhibits go by the ranking before, until `score_mail` has been called."""
        if (held := self._held) and held[0] == stamp_of(self._files):
            return held[1]
        with self._lock:
            stamp = stamp_of(self._files)
            if not self._held or self._held[0] != stamp:
                self._held = stamp, self._rank(self._held[1].mail_scores if self._held else pa.table({}))
            return self._held[1]

    def score_mail(self) -> None:
        """Find the mail that drove the latest ranking. It may read every vector, so no page waits for it."""
        self.now()
        if scored := self._unscored:
            mail_scores = scored.mail
            with self._lock:
                if self._held and self._unscored is scored:
                    self._held = self._held[0], replace(self._held[1], mail_scores=mail_scores)
                    self._unscored = None

    def prepare(self) -> None:
        """Read all that a new label would make the detector read, while the files are there."""
        if not self._prepared:
            with self._lock:
                self._detector.rank(Known(np.array([0])))
            self._prepared = True

    def _stored(self) -> Findings:
        dataset = self._dataset
        scores, basis = read_table(dataset.data("scores.parquet")), stored_basis(dataset, {})
        judged = Judgement.of(scores, basis.roles, self._mail.network, param(CalibrateSettings, "calibrate"))
        results, basis = [scores, judged.verdicts, *self._measures], replace(basis, guarantee=judged.record())
        return findings_of(
            dataset, self._mail, results, basis, read_table(dataset.data("mail_scores.parquet"))
        )

    def _rank(self, mail_scores: pa.Table) -> Findings:
        assessment = assess_now(self._dataset, self._detector, self.provisional)
        scored = self._unscored = assessment.scored
        guarantee = None if self.provisional else assessment.record()
        basis = Basis(scored.detector, scored.weights, scored.roles, scored.absent, guarantee)
        return findings_of(
            self._dataset, self._mail, [assessment.people, *self._measures], basis, mail_scores
        )
