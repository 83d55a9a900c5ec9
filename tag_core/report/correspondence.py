"""Who wrote what to whom, in all the mail that was read. No label changes any of it.

Throughout the report, a person's number is their row among everyone, in scope or not, and a message's row is
its row in the index.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tag_core.evidence.ties import Route, Ties
from tag_core.graph.network import Network, tally
from tag_core.report.charts.activity import Calendar
from tag_core.search.index import MailIndex
from tag_core.search.query import term


@dataclass(frozen=True)
class Correspondence:
    index: MailIndex
    network: Network  # the part that is in scope
    merges: pa.Table

    @property
    def everyone(self) -> pa.Table:
        return self.index.people.table

    def term(self, field: str, number: int) -> str:
        """The part of a query that names this person, as in from:ann@example.com."""
        return term(field, self.everyone["person"][int(number)].as_py())

    def numbers_of(self, people: list[str]) -> list[int]:
        """Of distinct people who are known by their main addresses."""
        places = pc.index_in(self.everyone["person"], pa.array(people, pa.string()))
        numbers = dict(
            zip(
                places.drop_null().to_pylist(), pc.indices_nonzero(places.is_valid()).to_pylist(), strict=True
            )
        )
        return [numbers[place] for place in range(len(people))]

    def name_of(self, number: int) -> str:
        """Their address, if the mail gives no name."""
        return self.everyone["name"][int(number)].as_py() or self.everyone["person"][int(number)].as_py()

    def sender_of(self, row: int) -> str:
        return self.name_of(self.senders[row]) if self.senders[row] >= 0 else ""

    @cached_property
    def in_scope(self) -> np.ndarray:
        """The number of each person of the network."""
        return np.flatnonzero(self.everyone["in_scope"].to_numpy())

    @cached_property
    def in_network(self) -> np.ndarray:
        """For each message, its number in the network, or -1."""
        numbers = np.full(len(self.index), -1, np.int32)
        numbers[self.network.mail["row"].to_numpy()] = np.arange(len(self.network.mail))
        return numbers

    @cached_property
    def senders(self) -> np.ndarray:
        """For each message; -1 for a report, which nobody in it wrote."""
        return self.index.facts["sender"].to_numpy()

    @cached_property
    def dates(self) -> np.ndarray:
        return self.index.facts["date"].to_numpy()

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.dates)

    @cached_property
    def audience(self) -> np.ndarray:
        return np.diff(self.recipients.indptr)

    @cached_property
    def recipients(self) -> sparse.csr_array:
        """Messages by people: 1 where the person received it, or is named in the report."""
        lists = self.index.facts["recipients"]
        rows, people = pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists).to_numpy()
        return tally(rows, people, (len(self.index), len(self.everyone)))

    @cached_property
    def party(self) -> sparse.csr_array:
        """People by messages: 1 where the person wrote or received it."""
        return sparse.csr_array(self._wrote + self.recipients.T).sorted_indices()

    @cached_property
    def volume(self) -> np.ndarray:
        return np.diff(self.party.indptr)

    @cached_property
    def closeness(self) -> sparse.csr_array:
        """People by people, symmetric: the mail between them, each shared out among its recipients."""
        shares = sparse.diags_array(1 / np.maximum(self.audience, 1).astype(np.float32)) @ self.recipients
        reports = np.flatnonzero(self.senders < 0)
        sent = self._wrote @ shares + sparse.triu(self.recipients[reports].T @ shares[reports], 1)
        return sparse.csr_array(sent + sent.T)

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.network)

    def route(self, number: int, subjects: np.ndarray) -> Route | None:
        """How the ranking ties a person in scope to the known subjects."""
        person, others = (np.searchsorted(self.in_scope, people) for people in (number, subjects))
        if not (found := self.ties.route(int(person), others)):
            return None
        between = None if found.go_between is None else int(self.in_scope[found.go_between])
        return Route(int(self.in_scope[found.subject]), between)

    def mail_of(self, number: int) -> np.ndarray:
        """The messages that they wrote or received, in ascending order."""
        return row_of(self.party, number)[0]

    @cached_property
    def _wrote(self) -> sparse.csr_array:
        rows = np.flatnonzero(self.senders >= 0)
        return tally(self.senders[rows], rows, (len(self.everyone), len(self.index)))


def row_of(matrix: sparse.csr_array, number: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of one row's entries."""
    entries = slice(matrix.indptr[number], matrix.indptr[number + 1])
    return matrix.indices[entries], matrix.data[entries]


def most_first(counts: np.ndarray, most: int | None = None) -> np.ndarray:
    """The places of the counts above zero, the highest first."""
    found = np.flatnonzero(counts > 0)
    return found[np.argsort(-counts[found], kind="stable")[:most]]
