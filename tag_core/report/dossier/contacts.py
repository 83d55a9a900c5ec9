"""Whom a person has to do with: known subjects, close contacts, and addresses outside the organisation."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tag_core.report.correspondence import most_first, row_of
from tag_core.report.counts import Selection
from tag_core.report.findings import Findings
from tag_core.report.person import Person

MAX_CONTACTS = 8
MAX_SUBJECTS = 25


@dataclass(frozen=True)
class Contact:
    who: Person
    messages: Selection


@dataclass(frozen=True)
class SubjectLink:
    """The small-group mail that a person shares with one known subject."""

    subject: Person
    wrote: Selection  # to the subject
    received: Selection  # from the subject
    together: Selection  # both received it, or are named in it
    span: str

    @property
    def counts(self) -> tuple[Selection, Selection, Selection]:
        return self.wrote, self.received, self.together


@dataclass(frozen=True)
class Chain:
    """The closest tie to a guiding subject: each step is the next person, and the mail shared with them."""

    steps: list[Contact]

    @property
    def subject(self) -> Person:
        return self.steps[-1].who

    @property
    def go_between(self) -> Person | None:
        return self.steps[0].who if len(self.steps) > 1 else None


def subject_links(findings: Findings, number: int) -> tuple[list[SubjectLink], int]:
    """The links with the most mail, and how many known subjects they share any such mail with."""
    mail, subjects = findings.mail, findings.subjects[findings.subjects != number]
    small = Selection.of(mail, number).to_at_most(findings.settings.small_group)
    wrote = Selection.written_by(mail, number).to_at_most(findings.settings.small_group)
    linked, links = most_first(np.diff(mail.party[subjects][:, small.rows].indptr)), []
    for subject in subjects[linked[:MAX_SUBJECTS]].tolist():
        shared = small.shared_with(subject)
        together = shared.not_sent_by(number).not_sent_by(subject)
        counts = wrote.shared_with(subject), small.sent_by(subject), together
        links.append(SubjectLink(findings.person(subject), *counts, _span(mail.dates[shared.rows])))
    return links, len(linked)


def _span(dates: np.ndarray) -> str:
    dates = dates[~np.isnat(dates)]
    if not len(dates):
        return "undated"
    return " to ".join(map(str, np.unique(np.array([dates.min(), dates.max()], "datetime64[D]"))))


def chain_to_subject(findings: Findings, number: int) -> Chain | None:
    mail = findings.mail
    route = mail.route(number, findings.guides)
    if not route:
        return None
    people = [person for person in (number, route.go_between, route.subject) if person is not None]
    shared = (Selection.of(mail, one).shared_with(other) for one, other in pairwise(people))
    return Chain(list(map(Contact, map(findings.person, people[1:]), shared)))


def closest(findings: Findings, number: int, most: int) -> np.ndarray:
    """Those in scope and those whom they wrote to come first, or newsletters would be everyone's closest."""
    mail = findings.mail
    others, closeness = row_of(mail.closeness, number)
    strangers = ~mail.everyone["in_scope"].to_numpy()[others] & (
        Selection.written_by(mail, number).by_recipient[others] == 0
    )
    return others[
        np.lexsort([others, -closeness, strangers | mail.everyone["automated"].to_numpy()[others]])[:most]
    ]


def close_contacts(findings: Findings, number: int) -> list[Contact]:
    """With the mail that either wrote to the other. Reports have no writer, so all shared ones count."""
    theirs, contacts = Selection.of(findings.mail, number), []
    in_reports = (findings.mail.senders[theirs.rows] < 0).any()
    for other in closest(findings, number, MAX_CONTACTS).tolist():
        shared = theirs.shared_with(other)
        contacts.append(
            Contact(findings.person(other), shared if in_reports else shared.sent_by(number, other))
        )
    return sorted(contacts, key=lambda contact: -contact.messages.total)


def written_to(findings: Findings, written: Selection, others: np.ndarray) -> list[Contact]:
    """Each of the `others`, with the part of `written` that went to them."""
    return [Contact(findings.person(other), written.shared_with(other)) for other in others.tolist()]
