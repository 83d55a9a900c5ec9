"""People who write for someone else. Their mail says more about that person than about themselves."""

from collections import Counter
from difflib import SequenceMatcher

import numpy as np
import pyarrow as pa

from tag_core.graph.identity.names import organisation, personal_name
from tag_core.graph.mailboxes import Mailboxes
from tag_core.graph.traffic import Traffic

_FEWEST_MAILS = 5


def writes_for(people: pa.Table, traffic: Traffic, sent_by: np.ndarray, mailboxes: Mailboxes) -> np.ndarray:
    """For each person, the one on whose behalf or from whose Sent folder they wrote most, or -1.

    `sent_by` holds the delegate who sent each message, or -1.
    """
    delegated = (sent_by >= 0) & (traffic.sender >= 0) & (sent_by != traffic.sender)
    mails = Counter(zip(sent_by[delegated].tolist(), traffic.sender[delegated].tolist(), strict=True))
    box, row = mailboxes.sent_from.nonzero()
    writer, owner = traffic.sender[row], mailboxes.owner[box]
    foreign = (writer >= 0) & (owner >= 0) & (writer != owner)
    for (one, place), count in Counter(
        zip(writer[foreign].tolist(), box[foreign].tolist(), strict=True)
    ).items():
        if _is_guest(people, one, mailboxes.owner[place], mailboxes.names[place].as_py()):
            mails[one, int(mailboxes.owner[place])] += count
    principal = np.full(traffic.parties, -1)
    for (one, other), count in sorted(mails.items(), key=lambda item: item[::-1]):
        if (
            count >= _FEWEST_MAILS
            and len({organisation(people["person"][n].as_py()) for n in (one, other)}) == 1
        ):
            principal[one] = other
    return principal


def _is_guest(people: pa.Table, writer: int, owner: int, mailbox: str) -> bool:
    """Whether the writer is neither the owner under another address, nor a namesake filed with them."""
    name, owners = (personal_name(people["name"][number].as_py()) for number in (writer, owner))
    if not name or name.last in mailbox.lower():
        return False
    return not owners or SequenceMatcher(None, name.last, owners.last).ratio() < 0.8
