"""Which of a person's messages to show: those that drove the score and are worth a reader's time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

import numpy as np

from tag_core.base.subject_lines import subject_key
from tag_core.rank.views.view import view_class
from tag_core.report.findings import Findings
from tag_core.report.person import Person
from tag_core.report.reasons import Reason
from tag_core.search.messages import Message

SAMPLE = "sample"
LAST_RESORT = {"standing", SAMPLE}  # these say nothing of what a message holds, or of a subject
SHORTLIST = 3  # messages read for each place in a dossier, per view, of those written and of the others
FEWEST_WORDS, AMPLE_WORDS = 20, 50  # distinct ones
MOST_CHARACTERS = 6000  # longer mail is mostly pasted articles and digests
MOST_FROM_ONE_SENDER = 2
SAME_WORDS = 0.6  # two messages repeat each other if they share this much of the shorter one's words

_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W\d_]{2,}")  # scripts without spaces count by the letter


@dataclass(frozen=True)
class Exhibit:
    row: int
    message: Message
    part: str  # "wrote", "received" or "is named"
    view: str  # what picked it
    pull: float  # how much it drove that view, for this person
    personal: bool  # whether a person wrote it to a small group

    @property
    def why(self) -> str:
        return "a sample of their mail" if self.view == SAMPLE else view_class(self.view).mail_reason

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.message.text[:MOST_CHARACTERS].casefold()))

    @cached_property
    def thread(self) -> str:
        return subject_key(self.message.subject[:300])[0]


def pick_exhibits(
    findings: Findings, who: Person, reasons: list[Reason], rows: np.ndarray, places: int
) -> list[Exhibit]:
    """Out of the person's messages at `rows`. Someone in scope is ranked by the mail in scope alone."""
    mail, lifts = findings.mail, {reason.view: reason.lift for reason in reasons}
    rows = rows[mail.in_network[rows] >= 0] if who.rank else rows
    senders = mail.senders[rows]
    by_a_program = mail.everyone["automated"].to_numpy()[senders] & (senders >= 0)
    personal = (mail.audience[rows] <= findings.settings.small_group) & ~by_a_program

    def read(views: Iterable[str], most: int) -> list[Exhibit]:
        listed = list(_shortlist(findings, rows, senders == who.number, personal, views, most))
        wanted = sorted({at for at, _, _ in listed})
        messages = dict(zip(wanted, mail.index.fetch(rows[wanted]), strict=True))
        return [
            Exhibit(
                int(rows[at]), messages[at], _part(senders[at], who.number), view, pull, bool(personal[at])
            )
            for at, view, pull in listed
        ]

    telling = read((view for view in lifts if view not in LAST_RESORT), SHORTLIST * places)
    if len(chosen := _choose(telling, lifts, places)) == places:
        return chosen
    return _choose(
        telling + read((view for view in (*lifts, SAMPLE) if view in LAST_RESORT), 2 * places), lifts, places
    )


def _part(sender: int, person: int) -> str:
    return "wrote" if sender == person else "received" if sender >= 0 else "is named"


def _shortlist(
    findings: Findings,
    rows: np.ndarray,
    wrote: np.ndarray,
    personal: np.ndarray,
    views: Iterable[str],
    most: int,
) -> Iterator[tuple[int, str, float]]:
    """The places in `rows` of the mail that drove each view most. The more share it, the less it counts."""
    for view in views:
        pull = 1 / np.sqrt(np.maximum(findings.mail.audience[rows], 1))
        if view in findings.mail_scores.column_names:
            pull *= np.nan_to_num(findings.mail_scores[view].take(findings.mail.in_network[rows]).to_numpy())
        elif view != SAMPLE:
            continue
        order = np.lexsort([-pull, ~personal])
        for part in (wrote, ~wrote):
            for place in order[(part & (pull > 0))[order]][:most]:
                yield int(place), view, float(pull[place])


def _choose(candidates: list[Exhibit], shares: Mapping[str, float], places: int) -> list[Exhibit]:
    """Views take turns by their shares, as do written and received mail. Lesser mail fills up to half."""
    chosen: list[Exhibit] = []

    def take(offered: list[Exhibit], most: int, varied: bool) -> None:
        waiting = list(offered)
        while len(chosen) < most and waiting:
            had = Counter((exhibit.view, exhibit.part) for exhibit in chosen)
            waiting.sort(key=lambda e: _turn(e, had[e.view, e.part], shares.get(e.view, 0)))
            waiting = list(dropwhile(lambda e: not _adds(e, chosen, varied), waiting))
            chosen.extend(waiting[:1])

    good = _substantive([exhibit for exhibit in candidates if exhibit.personal])
    take([exhibit for exhibit in good if exhibit.view not in LAST_RESORT], places, True)
    # What they themselves wrote may be the reason for their rank, even if it is bulk mail or a single line.
    take([e for e in candidates if e.view not in LAST_RESORT and e.part == "wrote"], (places + 1) // 2, False)
    take(good, places, True)
    take(candidates, (places + 1) // 2, False)
    return chosen


def _turn(exhibit: Exhibit, had: int, share: float) -> tuple[bool, float, bool, float]:
    """Lowest goes first: the view that is furthest behind its share, and its fullest, strongest message."""
    fullness = min((len(exhibit.words) + 1) / AMPLE_WORDS, 1)
    behind = (had + 0.5) / (share + 1e-9)
    return exhibit.view in LAST_RESORT, behind, exhibit.part != "wrote", -exhibit.pull * fullness


def _substantive(exhibits: list[Exhibit]) -> list[Exhibit]:
    """Where nearly all mail is short, as in chats, the longer half of it will do."""
    exhibits = [e for e in exhibits if not e.message.bulk and len(e.message.text) <= MOST_CHARACTERS]
    fewest = min(FEWEST_WORDS, np.median([len(exhibit.words) for exhibit in exhibits] or [0]))
    return [exhibit for exhibit in exhibits if len(exhibit.words) >= max(fewest, 1)]


def _adds(exhibit: Exhibit, chosen: Sequence[Exhibit], varied: bool) -> bool:
    if any(exhibit.row == other.row or (varied and _repeats(exhibit, other)) for other in chosen):
        return False
    same_sender = sum(other.message.sender == exhibit.message.sender for other in chosen)
    return not varied or exhibit.part != "received" or same_sender < MOST_FROM_ONE_SENDER


def _repeats(one: Exhibit, other: Exhibit) -> bool:
    shared = len(one.words & other.words) / max(min(len(one.words), len(other.words)), 1)
    return (bool(one.thread) and one.thread == other.thread) or shared >= SAME_WORDS
