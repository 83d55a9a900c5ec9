"""People whose place in the graph misleads: programs, role accounts, and those whose mail is missing."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.graph.columns import Columns, batches, encoded, matching
from tag_core.graph.identity.names import organisation, personal_name
from tag_core.graph.identity.vocabulary import FULL_FIRST_NAME, ROLE_WORDS
from tag_core.graph.network import tally
from tag_core.graph.traffic import Traffic

_PROGRAM = (
    r"^([^@]*[._+-])?(no[._-]?reply|do[._-]?not[._-]?reply|daemon|bounces?|notifications?)([._+-][^@]*)?@"
)
_ROLE = rf"^([^@+]*[._-])?({'|'.join(sorted(ROLE_WORDS))})\d*([._+-][^@]*)?@"
_FEWEST_FOR_A_FEED = 30
_MAILS_PER_FEED_SUBJECT = 10
_WRITERS_OF_A_WORD = 3
_MOST_SUBJECTS = 500_000  # that are read to learn the ordinary words
_SMALL_AUDIENCE = 20
_FEWEST_TO_BE_MISSED = 20


def automated(people: pa.ChunkedArray, messages: Columns, traffic: Traffic) -> np.ndarray:
    """Senders with a no-reply address, mostly bulk headers, or the same few subjects over and over."""
    sent = traffic.count(traffic.sender)
    bulk = traffic.count(traffic.sender[messages["bulk"].fill_null(False).to_numpy()])
    fresh = (traffic.sender >= 0) & (sent[traffic.sender] >= _FEWEST_FOR_A_FEED)

    def letters(start: int, subjects: pa.Array) -> pa.Array:
        chosen = fresh[start : start + len(subjects)]
        chosen &= matching(subjects, r"\pL") & ~matching(subjects, r"^\s*\pL{2,3}:")
        return pc.replace_substring_regex(subjects.filter(chosen), r"\PL+", "")

    forms = encoded(letters(start, batch["subject"]) for start, batch in batches(messages, ["subject"]))
    uses = tally(traffic.sender[fresh], forms.indices.to_numpy(), (traffic.parties, len(forms.dictionary)))
    repeated = (uses * (uses >= _MAILS_PER_FEED_SUBJECT)).sum(axis=1)
    return (matching(people, _PROGRAM) & (sent > 0)) | (bulk > sent / 2) | (repeated > 0.8 * sent)


def role_accounts(people: pa.Table, messages: Columns, traffic: Traffic) -> np.ndarray:
    """Addresses such as info@ and legal.team@, but not ann.roe-legal@ when its user is called Ann Roe."""
    role = matching(people["person"], _ROLE).copy()
    found = people.filter(role)
    names = map(personal_name, found["name"].to_pylist())
    addresses = found["person"].to_pylist()
    role[role] = [
        not name or name.last not in a.split("@")[0] for name, a in zip(names, addresses, strict=True)
    ]
    return role | _named_for_a_thing(people, _ordinary_words(messages, traffic))


def mail_missing(traffic: Traffic, impersonal: np.ndarray) -> np.ndarray:
    """People who were often written to in person, and of whose own mail there is under a tenth as much.

    `impersonal` marks the programs and role accounts.
    """
    audience = np.bincount(traffic.message, minlength=len(traffic.sender))
    personal = (audience <= _SMALL_AUDIENCE) & (traffic.sender >= 0) & ~impersonal[traffic.sender]
    received = traffic.count(traffic.target[personal[traffic.message]])
    return (received >= _FEWEST_TO_BE_MISSED) & (10 * traffic.count(traffic.sender) < received) & ~impersonal


def _ordinary_words(messages: Columns, traffic: Traffic) -> set[str]:
    """The words that several people write in lower case in their subject lines."""
    uses = []
    for start, batch in batches(messages, ["subject"]):
        if start >= _MOST_SUBJECTS:
            break
        words = pc.utf8_split_whitespace(batch["subject"])
        sender = traffic.sender[start + pc.list_parent_indices(words).to_numpy()]
        found = pa.table({"word": words.flatten(), "sender": sender}).filter(
            pc.utf8_is_lower(words.flatten())
        )
        uses.append(found.group_by(["word", "sender"]).aggregate([]))
    counts = pa.concat_tables(uses).group_by("word").aggregate([("sender", "count_distinct")])
    return set(counts.filter(pc.field("sender_count_distinct") >= _WRITERS_OF_A_WORD)["word"].to_pylist())


def _named_for_a_thing(people: pa.Table, ordinary: set[str]) -> np.ndarray:
    """Accounts that go by ordinary words, as Copy Room does, and by nobody's first name."""
    named = np.flatnonzero(pc.not_equal(people["name"], ""))
    shown = people["name"].take(named).to_pylist()
    names = set(filter(None, map(personal_name, shown)))
    # A first name is one that also comes with surnames that are no words.
    firsts = Counter(first for first, last in {name[:2] for name in names} if last not in ordinary)
    given = {first for first, count in firsts.items() if count > 1} | {
        *FULL_FIRST_NAME,
        *FULL_FIRST_NAME.values(),
    }
    surnames = {name.last for name in names if name.first in given}
    marked = np.zeros(len(people), bool)
    for row, name, address in zip(named, shown, people["person"].take(named).to_pylist(), strict=True):
        words = re.findall(r"[^\W\d_]+", name.lower())
        if (
            len(words) == 1
            and words[0] not in ordinary
            and words[0] not in given
            and words[0] not in surnames
        ):
            words = _as_two_words(words[0], ordinary)
        if words and ordinary.issuperset(words) and words[0] not in given and organisation(address):
            marked[row] = (
                len(words[0]) > 2 and (len(words) > 1 or words[0] not in surnames) and words[-1] not in given
            )
    return marked


def _as_two_words(word: str, ordinary: set[str]) -> list[str]:
    splits = ([word[:cut], word[cut:]] for cut in range(4, len(word) - 3))
    return next(filter(ordinary.issuperset, splits), [])
