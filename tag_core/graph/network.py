"""The people in scope and the mail between them, as every later step sees it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from tag_core.base.store import read_table, write_table

# A person's number is their row here. Rows are sorted by `person`.
PEOPLE = pa.schema(
    [
        ("person", pa.string()),  # their main address
        ("name", pa.string()),
        ("addresses", pa.list_(pa.string())),
        ("automated", pa.bool_()),
        ("role_account", pa.bool_()),
        ("mailbox_owner", pa.bool_()),
        ("writes_for", pa.string()),  # the person whose assistant they are, or null
        ("mail_missing", pa.bool_()),  # they were written to often, and hardly any of their own mail is here
    ]
)

# Also the people whom the scope left out. The counts are of all messages, in scope or not.
EVERYONE = pa.schema([*PEOPLE, ("in_scope", pa.bool_()), ("sent", pa.int64()), ("received", pa.int64())])

# The messages in scope, in the order of messages.parquet. A mail's number is its row here.
MAIL = pa.schema(
    [
        ("row", pa.int64()),  # in messages.parquet
        ("sender", pa.int32()),  # -1 for a report
        ("audience", pa.int32()),  # distinct recipients, counting those out of scope
        ("date", pa.timestamp("ms", "UTC")),
    ]
)

# One row per sender, recipient and mail, with no self-loops. A report links each pair both ways.
LINKS = pa.schema([("source", pa.int32()), ("target", pa.int32()), ("mail", pa.int32())])

_TABLES = ("people", "mail", "links")


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) pair occurs."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


@dataclass(frozen=True)
class Network:
    people: pa.Table
    mail: pa.Table
    links: pa.Table

    @classmethod
    def load(cls, folder: Path) -> "Network":
        return cls(*(read_table(folder / f"{name}.parquet") for name in _TABLES))

    def save(self, folder: Path) -> None:
        for name in _TABLES:
            write_table(folder / f"{name}.parquet", getattr(self, name))

    def __len__(self) -> int:
        return self.people.num_rows

    @cached_property
    def counts(self) -> sparse.csr_array:
        """People by people: how many mails went from the row to the column."""
        return tally(self.links["source"].to_numpy(), self.links["target"].to_numpy(), (len(self), len(self)))

    @cached_property
    def wrote(self) -> sparse.csr_array:
        """People by mail: 1 where the person is the sender."""
        sender = self.mail["sender"].to_numpy()
        mail = np.flatnonzero(sender >= 0)
        return tally(sender[mail], mail, (len(self), self.mail.num_rows))

    @cached_property
    def received(self) -> sparse.csr_array:
        """People by mail: 1 where the person is a recipient, or is named in the report."""
        shape = (len(self), self.mail.num_rows)
        return tally(self.links["target"].to_numpy(), self.links["mail"].to_numpy(), shape).sign()

    @cached_property
    def party(self) -> sparse.csr_array:
        """People by mail: 1 where the person wrote or received it."""
        return self.wrote + self.received
