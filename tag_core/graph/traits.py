"""People whose place in the graph misleads: programs, role accounts and those whose mailbox was collected."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tag_core.graph.columns import Columns
from tag_core.graph.identity.names import personal_name
from tag_core.graph.identity.vocabulary import ROLE_WORDS
from tag_core.graph.network import tally
from tag_core.graph.traffic import Traffic

_PROGRAM = (
    r"^([^@]*[._+-])?(no[._-]?reply|do[._-]?not[._-]?reply|daemon|bounces?|notifications?)([._+-][^@]*)?@"
)
_ROLE = rf"^([^@+]*[._-])?({'|'.join(sorted(ROLE_WORDS))})\d*([._+-][^@]*)?@"
_FEWEST_FOR_A_FEED = 30
_MAILS_PER_FEED_SUBJECT = 10

# What comes before a standard folder, or else a file or Maildir that holds one account's mail.
_FOLDERS = r"inbox|_?sent(?:[ _-]?(?:items|mail|messages))?|deleted[ _-]?items|outbox|drafts"
_MAILBOX_PATTERNS = (
    rf"(?i)^(?P<mailbox>(?:.*?/)??)\.?(?:{_FOLDERS})(?:\.mbox)?(?:[/#:]|$)",
    r"(?i)^(?P<mailbox>.*?(?:\.(?:pst|ost|mbox)\b|/(?:cur|new)/))",
)
_FEWEST_IN_A_MAILBOX = 5
_OWNERS_SHARE = 0.3


def _matching(values: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(values, pattern).fill_null(False))


def automated(people: pa.ChunkedArray, messages: Columns, traffic: Traffic) -> np.ndarray:
    """Senders with a no-reply address, mostly bulk headers, or the same few subjects over and over."""
    sent = traffic.count(traffic.sender)
    bulk = traffic.count(traffic.sender[messages["bulk"].fill_null(False).to_numpy()])
    subjects = messages["subject"]
    fresh = _matching(subjects, r"\pL") & ~_matching(subjects, r"^\s*\pL{2,3}:")
    fresh &= (traffic.sender >= 0) & (sent[traffic.sender] >= _FEWEST_FOR_A_FEED)
    pattern = pc.replace_substring_regex(subjects.filter(fresh), r"\PL+", "")
    forms = pattern.combine_chunks().dictionary_encode()
    uses = tally(traffic.sender[fresh], forms.indices.to_numpy(), (traffic.parties, len(forms.dictionary)))
    repeated = (uses * (uses >= _MAILS_PER_FEED_SUBJECT)).sum(axis=1)
    return (_matching(people, _PROGRAM) & (sent > 0)) | (bulk > sent / 2) | (repeated > 0.8 * sent)


def role_accounts(people: pa.Table) -> np.ndarray:
    """Addresses such as info@ and legal.team@, but not ann.roe-legal@ when its user is called Ann Roe."""
    role = _matching(people["person"], _ROLE).copy()
    found = people.filter(role)
    names = map(personal_name, found["name"].to_pylist())
    addresses = found["person"].to_pylist()
    role[role] = [
        not name or name.last not in a.split("@")[0] for name, a in zip(names, addresses, strict=True)
    ]
    return role


def mailbox_owners(sources: pa.ChunkedArray, traffic: Traffic) -> np.ndarray:
    """For each collected mailbox, the person who wrote or received the most of its mail."""
    paths = pc.list_flatten(sources)
    found = [pc.struct_field(pc.extract_regex(paths, pattern), "mailbox") for pattern in _MAILBOX_PATTERNS]
    boxes = pc.coalesce(*found).combine_chunks().dictionary_encode()
    if not len(boxes.dictionary):
        return np.zeros(traffic.parties, bool)
    copies = pc.list_parent_indices(sources).filter(boxes.is_valid()).to_numpy()
    shape = (len(boxes.dictionary), len(sources))
    holds = tally(boxes.indices.drop_null().to_numpy(), copies, shape).sign()
    written = np.flatnonzero(traffic.sender >= 0)
    mail = np.concatenate([written, traffic.message])
    party = tally(
        mail, np.concatenate([traffic.sender[written], traffic.target]), (len(sources), traffic.parties)
    )
    shares = sparse.csr_array(holds @ party.sign())
    shares.sort_indices()
    size, most = holds.sum(axis=1), shares.max(axis=1).toarray()
    return traffic.among(
        shares.argmax(axis=1)[(size >= _FEWEST_IN_A_MAILBOX) & (most >= _OWNERS_SHARE * size)]
    )
