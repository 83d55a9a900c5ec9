"""Seeded mail in the shape of Enron's, written quickly. Its words mean nothing."""

import time
from functools import cache, lru_cache, partial
from itertools import product
from pathlib import Path
from random import Random

import numpy as np

from tag_core.base.workers import map_shards

MESSAGES, PEOPLE, MAILBOXES = 200_000, 73_000, 150  # at scale 1
COPIED = 0.625  # the share of messages that are in a second folder too
WRITERS = 0.25  # the share of people who send
DEPARTMENT = 300
ALIASED = 25  # one person in so many also has a second address
MASS_MAIL, MASS_AUDIENCE = 20_000, 5000  # one message in so many goes to so many people

_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfghklmnprstvz", "aeiou")]
_FIRST_DAY, _SPAN = 946_684_800, 3 * 365 * 86_400
_NOTICE = (
    "The contents of this note belong to the firm. They are meant for its own business alone, "
    "and whoever has no part in that business should neither keep them nor pass them on."
)


def write_mail(folder: Path, scale: float) -> None:
    """Fill `folder` with one pair of mbox files for each mailbox."""
    list(map_shards(partial(write_mailbox, folder, scale), range(mailboxes_at(scale))))


def mailboxes_at(scale: float) -> int:
    return max(round(MAILBOXES * scale), 1)


def write_mailbox(folder: Path, scale: float, box: int, size: int | None = None) -> None:
    """Its mail depends only on the scale and its number. By default it has an even share of the messages."""
    firm, total, boxes = _Firm(scale, Random(box)), round(MESSAGES * scale), mailboxes_at(scale)
    first = box * total // boxes
    mails = list(map(firm.mail, range(first, first + size if size else (box + 1) * total // boxes)))
    (mailbox := folder / f"box{box}").mkdir(parents=True)
    (mailbox / "inbox.mbox").write_text("".join(mails))
    (mailbox / "archive.mbox").write_text("".join(mails[: round(COPIED * len(mails))]))


def address(person: int, alias: bool = False) -> str:
    """Low numbers are the busiest people. Two in five work at the firm."""
    first, last = _name(person)
    domain = "firm" if person % 5 < 2 else word(person % 997)
    return f"{first[0] if alias else first + '.'}{last}@{domain}.example"


def _name(person: int) -> tuple[str, str]:
    return word(100 + person * 7919 % 1009), word(6000 + person)


def word(number: int) -> str:
    """Low numbers are the commonest words."""
    rest, last = divmod(number, len(_SYLLABLES))
    return (word(rest) if rest else "") + _SYLLABLES[last]


@lru_cache(maxsize=1 << 20)
def _mailbox(person: int, alias: bool) -> str:
    return f"{' '.join(_name(person)).title()} <{address(person, alias)}>"


@cache
def _prose() -> str:
    rng = np.random.default_rng(0)
    words = np.array([word(number) for number in range(50_000)], object)
    drawn = words[(len(words) ** rng.random(2_000_000)).astype(int) - 1]  # Zipf's law
    gaps = rng.choice(np.array([" ", "\n", ".\n\n"], object), len(drawn), p=[0.9, 0.085, 0.015])
    return "".join(drawn + gaps)


class _Firm:
    def __init__(self, scale: float, rng: Random) -> None:
        self._rng, self._people, self._prose = rng, max(round(PEOPLE * scale), 20), _prose()
        self._departments = max(self._people // DEPARTMENT, 1)

    def mail(self, number: int) -> str:
        rng = self._rng
        sender = int(WRITERS * self._people * rng.random() ** 6)
        if number % MASS_MAIL == MASS_MAIL // 2:
            recipients = rng.sample(range(self._people), min(MASS_AUDIENCE, self._people))
        else:
            recipients = self._contacts(
                sender, 1 if rng.random() < 0.55 else int(rng.lognormvariate(1.5, 1.3)) + 1
            )
        named = [_mailbox(person, not person % ALIASED and not number % 2) for person in recipients]
        in_to = 4 * len(named) // 5 + 1
        to, cc = ",\n ".join(named[:in_to]), ",\n ".join(named[in_to:])
        date = time.gmtime(_FIRST_DAY + int(rng.random() * _SPAN))
        reply = rng.random() < 0.55
        body = self._words(rng.lognormvariate(5.4, 1.55))
        if rng.random() < 0.05:
            body += f"\n\n{_NOTICE}"
        if reply:
            earlier = self._words(rng.lognormvariate(6.7, 1.05)).replace("\n", "\n> ")
            body += f"\n\nOn {time.asctime(date)}, {named[0]} wrote:\n> {earlier}"
        return (
            f"From {address(sender)} {time.asctime(date)}\nMessage-ID: <{number}@firm.example>\n"
            f"Date: {time.strftime('%a, %d %b %Y %H:%M:%S', date)} +0000\nFrom: {_mailbox(sender, False)}\n"
            f"To: {to}\nCc: {cc}\nSubject: {'Re: ' * reply}{' '.join(self._words(28).split())}\n"
            f"Mime-Version: 1.0\nContent-Type: text/plain; charset=us-ascii\n\n{body}\n\n"
        )

    def _words(self, characters: float) -> str:
        start = self._prose.index(" ", int(self._rng.random() * len(self._prose) / 2)) + 1
        return self._prose[start : start + int(characters) + 1]

    def _contacts(self, sender: int, count: int) -> list[int]:
        """A run of the sender's own fixed list of contacts, most of whom are in their department."""
        first = int(50 ** self._rng.random() ** 2)
        contacts = []
        for place in range(first, first + count):
            chance = hash((sender, place)) % 1_000_003 / 1_000_003
            person = int(self._people * chance**3)
            if place % 4:
                person += (sender - person) % self._departments
            contacts.append(person % self._people)
        return contacts
