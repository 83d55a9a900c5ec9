"""Numbers of messages that a reader can open."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from tag_core.report.correspondence import Correspondence


@dataclass(frozen=True)
class Count:
    query: str  # which lists the messages that were counted
    total: int


@dataclass(frozen=True)
class Selection(Count):
    """Some of one person's mail. Each way of narrowing it gives the rows and the query's term together.

    A report holds ten thousand of these, and running each query would take several times as long.
    """

    mail: Correspondence
    rows: np.ndarray

    @classmethod
    def of(cls, mail: Correspondence, number: int) -> "Selection":
        rows = mail.mail_of(number)
        return cls(mail.term("person", number), len(rows), mail, rows)

    @classmethod
    def written_by(cls, mail: Correspondence, number: int) -> "Selection":
        rows = cls.of(mail, number).sent_by(number).rows
        return cls(mail.term("from", number), len(rows), mail, rows)

    def shared_with(self, number: int) -> "Selection":
        theirs = self.mail.mail_of(number)
        shared = theirs.searchsorted(self.rows, "right") > theirs.searchsorted(self.rows, "left")
        return self._only(self.mail.term("person", number), shared)

    def sent_by(self, *numbers: int) -> "Selection":
        either = " OR ".join(self.mail.term("from", number) for number in numbers)
        sent = np.equal.outer(numbers, self.mail.senders[self.rows]).any(axis=0)
        return self._only(f"({either})" if len(numbers) > 1 else either, sent)

    def not_sent_by(self, number: int) -> "Selection":
        return self._only(f"-{self.mail.term('from', number)}", self.mail.senders[self.rows] != number)

    def to_at_most(self, recipients: int) -> "Selection":
        return self._only(f"recipients:..{recipients}", self.mail.audience[self.rows] <= recipients)

    def that_is(self, kind: str) -> "Selection":
        """`kind` is outbound or private."""
        return self._only(f"is:{kind}", self._facts(kind))

    def between(self, first: date, last: date) -> "Selection":
        days = self.mail.dates[self.rows].astype("datetime64[D]")
        return self._only(
            f"date:{first}..{last}", (days >= np.datetime64(first)) & (days <= np.datetime64(last))
        )

    def outside_hours(self, first: int, last: int) -> "Selection":
        return self._only(f"-hour:{first}..{last}", (self.hours < first) | (self.hours > last))

    @property
    def hours(self) -> np.ndarray:
        """By the sender's clock."""
        return self._facts("hour")

    @property
    def by_recipient(self) -> np.ndarray:
        """How many of these messages went to each person."""
        return np.bincount(self.mail.recipients[self.rows].indices, minlength=len(self.mail.everyone))

    def _facts(self, column: str) -> np.ndarray:
        return self.mail.index.facts[column].take(self.rows).to_numpy()

    def _only(self, term: str, wanted: np.ndarray) -> "Selection":
        return Selection(f"{self.query} {term}", int(wanted.sum()), self.mail, self.rows[wanted])
