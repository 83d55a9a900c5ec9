"""Seeded mail in the shape of Enron's, written quickly. Its words mean nothing."""

import time
from functools import lru_cache
from itertools import product
from pathlib import Path

import numpy as np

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


def write_mail(folder: Path, scale: float, seed: int = 0) -> None:
    """Fill `folder` with one pair of mbox files for each mailbox."""
    firm, mailboxes = _Firm(scale, np.random.default_rng(seed)), max(round(MAILBOXES * scale), 1)
    for box, numbers in enumerate(np.array_split(np.arange(round(MESSAGES * scale)), mailboxes)):
        mails = [firm.mail(number) for number in numbers.tolist()]
        (mailbox := folder / f"box{box}").mkdir(parents=True)
        (mailbox / "inbox.mbox").write_text("".join(mails))
        (mailbox / "archive.mbox").write_text("".join(mails[: round(COPIED * len(mails))]))


def address(person: int, alias: bool = False) -> str:
    """Low numbers are the busiest people. Two in five work at the firm."""
    first, last = _name(person)
    domain = "firm" if person % 5 < 2 else _word(person % 997)
    return f"{first[0] if alias else first + '.'}{last}@{domain}.example"


def _name(person: int) -> tuple[str, str]:
    return _word(100 + person * 7919 % 1009), _word(6000 + person)


def _word(number: int) -> str:
    rest, last = divmod(number, len(_SYLLABLES))
    return (_word(rest) if rest else "") + _SYLLABLES[last]


@lru_cache(maxsize=1 << 20)
def _mailbox(person: int, alias: bool) -> str:
    return f"{' '.join(_name(person)).title()} <{address(person, alias)}>"


class _Firm:
    def __init__(self, scale: float, rng: np.random.Generator) -> None:
        self._rng, self._people = rng, max(round(PEOPLE * scale), 20)
        self._departments = max(self._people // DEPARTMENT, 1)
        words = np.array([_word(number) for number in range(50_000)], object)
        drawn = words[(len(words) ** rng.random(2_000_000)).astype(int) - 1]  # Zipf's law
        gaps = rng.choice(np.array([" ", "\n", ".\n\n"], object), len(drawn), p=[0.9, 0.085, 0.015])
        self._prose = "".join(drawn + gaps)

    def mail(self, number: int) -> str:
        rng = self._rng
        sender = int(WRITERS * self._people * rng.random() ** 6)
        if number % MASS_MAIL == MASS_MAIL // 2:
            recipients = rng.choice(self._people, min(MASS_AUDIENCE, self._people), replace=False).tolist()
        else:
            recipients = self._contacts(
                sender, 1 if rng.random() < 0.55 else int(rng.lognormal(1.5, 1.3)) + 1
            )
        named = [_mailbox(person, not person % ALIASED and not number % 2) for person in recipients]
        to, cc = (",\n ".join(part) for part in np.split(np.array(named, object), [4 * len(named) // 5 + 1]))
        date = time.gmtime(_FIRST_DAY + int(rng.random() * _SPAN))
        reply = rng.random() < 0.55
        body = self._words(rng.lognormal(5.4, 1.55))
        if rng.random() < 0.05:
            body += f"\n\n{_NOTICE}"
        if reply:
            earlier = self._words(rng.lognormal(6.7, 1.05)).replace("\n", "\n> ")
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
