"""The results of one run of the pipeline, held in memory."""

from importlib import import_module
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tag_case.results.findings import INDEXED, commands, load_background, load_mail
from tag_case.results.live_ranking import LiveRanking, stamp_of
from tag_case.results.matters import matters_of, open_collection, open_review
from tag_case.results.people import EVIDENCE, evidence_is_ready
from tag_case.runtime.workspace import LOCK, PARAMS, Dataset
from tag_core.base.store import read_table
from tag_core.review.review import Review


def stamp_of_run(dataset: Dataset, with_lock: bool = True) -> object:
    """It changes whenever a file that a run is loaded from does."""
    files: list[Path] = [PARAMS, *map(dataset.data, {*INDEXED, *EVIDENCE} - {"graph"})]
    return stamp_of([*sorted(files), dataset.data("graph/scope.json"), *[LOCK] * with_lock])


class Run:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.stamp = dataset, stamp_of_run(dataset, with_lock=False)
        self._indexed = stamp_of([dataset.data("index.json")])
        self.mail, self.case, self.command = load_mail(dataset), load_background(dataset), commands(dataset)
        self.ranking = LiveRanking(dataset, self.mail)
        self.matters, self.collection = matters_of(dataset), open_collection(dataset, self.mail.index)
        self.skipped = read_table(dataset.data("skipped.parquet"))
        self.mailboxes = read_table(dataset.data("graph/mailboxes.parquet"))
        documents = read_table(dataset.data("documents.parquet"), ["sha256", "problem", "detail"])
        numbered = documents.append_column("row", pa.array(range(len(documents)), pa.int32()))
        self.unread_files = numbered.filter(pc.is_valid(documents["problem"]))
        self._reviews: dict[str, Review] = {}

    def review(self, name: str) -> Review:
        if name not in self._reviews:
            self._reviews[name] = open_review(self.dataset, name, self.collection)
        return self._reviews[name]

    def prepare(self) -> None:
        """Do the slow work that pages would otherwise wait for, and read what would later be missed."""
        _ = self.mail.calendar, self.collection.meanings, self.mail.closeness, self.mail.ties
        self.ranking.score_mail()
        self.ranking.prepare()
        import_module("scipy.stats")  # or the first page about recall would wait for it

    def is_superseded(self) -> bool:
        """A full ranking gives way to a provisional one only where the mail itself has changed."""
        if stamp_of_run(self.dataset, with_lock=False) == self.stamp:
            # DVC records a stage only after its files are written, and until then they do not count.
            return self.ranking.provisional and evidence_is_ready(self.dataset)
        return stamp_of([self.dataset.data("index.json")]) != self._indexed or evidence_is_ready(self.dataset)
