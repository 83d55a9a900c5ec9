"""What the earlier steps found about one dataset, in the shape that dossiers and pictures need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tag_core.graph.network import Network
from tag_core.rank.people_table import best_first
from tag_core.report.settings import ReportSettings
from tag_core.search.messages import MessageFile


@dataclass(frozen=True)
class Person:
    number: int
    person: str
    name: str  # their address, if the mail gives no name
    rank: int  # among everyone, as in people.csv
    lead: int | None  # their place among the unlabelled
    label: str | None
    score: float
    verdict: str


@dataclass(frozen=True)
class Findings:
    network: Network
    people: pa.Table  # the network's people, beside their centralities, broker scores, scores and verdicts
    weights: dict[str, float]  # of each view in the score
    mail_scores: pa.Table
    merges: pa.Table
    messages: MessageFile
    settings: ReportSettings

    @cached_property
    def order(self) -> np.ndarray:
        return best_first(self.people)

    @cached_property
    def ranks(self) -> np.ndarray:
        return np.argsort(self.order) + 1

    @cached_property
    def unlabelled(self) -> np.ndarray:
        """Best first, as are `leads` and `subjects`."""
        return self.order[self.people["label"].is_null().to_numpy()[self.order]]

    @property
    def leads(self) -> np.ndarray:
        return self.unlabelled[: self.settings.leads]

    @cached_property
    def subjects(self) -> np.ndarray:
        known = pc.equal(self.people["label"].cast(pa.string()), "subject").fill_null(False)
        return self.order[known.to_numpy()[self.order]]

    @cached_property
    def small_group(self) -> np.ndarray:
        """For each mail, whether it went to few people."""
        return self.network.mail["audience"].to_numpy() <= self.settings.small_group

    @cached_property
    def dates(self) -> np.ndarray:
        return self.network.mail["date"].to_numpy()

    @cached_property
    def senders(self) -> np.ndarray:
        return self.network.mail["sender"].to_numpy()

    @cached_property
    def ties(self) -> sparse.csr_array:
        """People by people, symmetric: the mail between them, each shared out among its recipients."""
        source, target, mail = (self.network.links[name].to_numpy() for name in ("source", "target", "mail"))
        shares = 1 / np.maximum(self.network.mail["audience"].to_numpy()[mail], 1).astype(np.float32)
        sent = sparse.csr_array((shares, (source, target)), shape=(len(self.network),) * 2)
        return sent + sent.T

    @cached_property
    def _places(self) -> np.ndarray:
        places = np.zeros(len(self.network), np.int64)
        places[self.unlabelled] = np.arange(1, len(self.unlabelled) + 1)
        return places

    def value(self, column: str, number: int) -> Any:
        return self.people[column][int(number)].as_py()

    def person(self, number: int) -> Person:
        person, name, label, score, verdict = (
            self.value(column, number) for column in ("person", "name", "label", "score", "verdict")
        )
        rank, lead = int(self.ranks[number]), int(self._places[number]) or None
        return Person(int(number), person, name or person, rank, lead, label, score, verdict)

    def mail_of(self, number: int) -> np.ndarray:
        """The mail that they wrote or received, in ascending order."""
        return np.sort(row_of(self.network.party, number)[0])


def row_of(matrix: sparse.csr_array, number: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of one row's entries."""
    entries = slice(matrix.indptr[number], matrix.indptr[number + 1])
    return matrix.indices[entries], matrix.data[entries]
