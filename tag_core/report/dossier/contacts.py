"""Whom a person has to do with: known subjects, close contacts, and addresses outside the organisation."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tag_core.report.correspondence import Count, most_first, row_of
from tag_core.report.findings import Findings, Person

MAX_CONTACTS = 8
MAX_SUBJECTS = 25


@dataclass(frozen=True)
class Contact:
    who: Person
    messages: Count


@dataclass(frozen=True)
class SubjectLink:
    """The small-group mail that a person shares with one known subject."""

    subject: Person
    wrote: Count  # to the subject
    received: Count  # from the subject
    together: Count  # both received it, or are named in it
    span: str

    @property
    def counts(self) -> tuple[Count, Count, Count]:
        return self.wrote, self.received, self.together


@dataclass(frozen=True)
class Chain:
    """The closest tie to a known subject: each step is the next person, and the mail shared with them."""

    steps: list[Contact]

    @property
    def subject(self) -> Person:
        return self.steps[-1].who

    @property
    def go_between(self) -> Person | None:
        return self.steps[0].who if len(self.steps) > 1 else None


def subject_links(findings: Findings, number: int) -> tuple[list[SubjectLink], int]:
    """The links with the most mail, and how many known subjects they share any such mail with."""
    mail, small = findings.mail, findings.settings.small_group
    rows, subjects = mail.mail_of(number), findings.subjects[findings.subjects != number]
    rows = rows[mail.audience[rows] <= small]
    shared = mail.party[subjects][:, rows]
    linked, links = most_first(np.diff(shared.indptr)), []
    for place in linked[:MAX_SUBJECTS]:
        subject, size = subjects[place], f"recipients:..{small}"
        both = [mail.term("person", person) for person in (number, subject)]
        senders = [mail.term("from", person) for person in (number, subject)]
        links.append(
            SubjectLink(
                findings.person(subject),
                wrote=mail.count(senders[0], both[1], size),
                received=mail.count(senders[1], both[0], size),
                together=mail.count(*both, *(f"-{sender}" for sender in senders), size),
                span=span_of(mail.dates[rows[row_of(shared, place)[0]]]),
            )
        )
    return links, len(linked)


def span_of(dates: np.ndarray) -> str:
    dates = dates[~np.isnat(dates)]
    ends = np.array([dates.min(), dates.max()], "datetime64[D]") if len(dates) else []
    return " to ".join(map(str, np.unique(ends))) or "undated"


def chain_to_subject(findings: Findings, number: int) -> Chain | None:
    mail = findings.mail
    route = mail.route(number, findings.guides)
    if not route:
        return None
    people = [person for person in (number, route.go_between, route.subject) if person is not None]
    shared = (mail.count(*(mail.term("person", person) for person in pair)) for pair in pairwise(people))
    return Chain(list(map(Contact, map(findings.person, people[1:]), shared)))


def closest(findings: Findings, number: int, most: int) -> np.ndarray:
    """Those in scope and those whom they wrote to come first, or newsletters would be everyone's closest."""
    mail = findings.mail
    others, closeness = row_of(mail.closeness, number)
    strangers = ~mail.everyone["in_scope"].to_numpy()[others] & (_written(findings, number)[others] == 0)
    return others[
        np.lexsort([others, -closeness, strangers | mail.everyone["automated"].to_numpy()[others]])[:most]
    ]


def close_contacts(findings: Findings, number: int) -> list[Contact]:
    """With the mail that either wrote to the other. Reports have no writer, so all shared ones count."""
    mail, contacts = findings.mail, []
    in_reports = (mail.senders[mail.mail_of(number)] < 0).any()
    for other in closest(findings, number, MAX_CONTACTS):
        terms = [mail.term("person", person) for person in (number, other)]
        if not in_reports:
            terms.append(f"({mail.term('from', number)} OR {mail.term('from', other)})")
        contacts.append(Contact(findings.person(other), mail.count(*terms)))
    return contacts


def written_to(findings: Findings, number: int, among: np.ndarray) -> list[Contact]:
    """Those of the people in the mask `among` whom this person wrote to most."""
    mail = findings.mail
    counts = _written(findings, number) * among
    return [
        Contact(findings.person(other), mail.count(mail.term("from", number), mail.term("person", other)))
        for other in most_first(counts, MAX_CONTACTS)
    ]


def _written(findings: Findings, number: int) -> np.ndarray:
    """How many messages this person wrote to each other one."""
    rows = findings.mail.mail_of(number)
    return findings.mail.recipients[rows[findings.mail.senders[rows] == number]].sum(axis=0)
