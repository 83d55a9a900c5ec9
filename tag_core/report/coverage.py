"""What the collected mail lacks: months of a mailbox, people's own mail, and the text of files."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.report.correspondence import Correspondence, most_first
from tag_core.report.counts import Count, Selection
from tag_core.search.query import term


@dataclass(frozen=True)
class Mailbox:
    name: str
    owner: int | None  # their number
    messages: Count
    counts: list[int]  # in each period of the case's calendar
    gaps: list[int]  # the periods without mail that lie between its first and last

    @property
    def shades(self) -> list[float]:
        """How dark each period is drawn. A period with any mail is never blank."""
        return (0.15 + 0.85 * np.sqrt(np.array(self.counts) / max(*self.counts, 1))).round(2).tolist()


@dataclass(frozen=True)
class Absentee:
    number: int
    wrote: Count
    received: Count


def mailboxes(mail: Correspondence, collected: pa.Table) -> list[Mailbox]:
    """`collected` holds rows of the graph's table of mailboxes."""
    found, owners = [], pc.unique(collected["owner"]).drop_null().to_pylist()
    numbers = dict(zip(owners, mail.numbers_of(owners), strict=True))
    for name, owner, held in zip(*(collected[c] for c in ("mailbox", "owner", "rows")), strict=True):
        counts = mail.calendar.count(mail.dates[held.values.to_numpy()])
        inside = (np.cumsum(counts) > 0) & (np.cumsum(counts) < counts.sum())
        gaps = np.flatnonzero(inside & (counts == 0)).tolist()
        messages = Count(term("mailbox", name.as_py()), len(held))
        found.append(Mailbox(name.as_py(), numbers.get(owner.as_py()), messages, counts.tolist(), gaps))
    return found


def much_addressed(mail: Correspondence, among: np.ndarray, most: int) -> list[Absentee]:
    """The people in the mask `among` who received most. Programs and role accounts are left out."""
    everyone, found = mail.everyone, []
    human = ~(everyone["automated"].to_numpy() | everyone["role_account"].to_numpy())
    for number in most_first(everyone["received"].to_numpy() * (among & human), most).tolist():
        received = Selection.of(mail, number).not_sent_by(number)
        found.append(Absentee(number, Selection.written_by(mail, number), received))
    return found


def carriers(mail: Correspondence, documents: pa.ChunkedArray) -> np.ndarray:
    """For each of these rows of the table of documents, the row of a message that carries it, or -1."""
    carried = mail.index.facts["documents"]
    first = pc.index_in(documents.cast(pa.int32()), pc.list_flatten(carried))
    return pc.list_parent_indices(carried).take(first).fill_null(-1).to_numpy()
