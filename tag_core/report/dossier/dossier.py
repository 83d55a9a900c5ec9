"""Everything that is said about one person, for the report, the workspace and the terminal alike."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from tag_core.base.wording import counted
from tag_core.rank.views.view import view_class
from tag_core.report.charts.activity import Activity
from tag_core.report.communities import Broker, broker_of
from tag_core.report.correspondence import most_first
from tag_core.report.counts import Count, Selection
from tag_core.report.dossier import contacts
from tag_core.report.dossier.exhibits import Exhibit, pick_exhibits
from tag_core.report.findings import Findings
from tag_core.report.person import Person
from tag_core.report.reasons import Reason

LITTLE_MAIL = 10
BRIEF_EXHIBITS = 3
CAUTIONS = {
    "mailbox_owner": "Their mailbox was collected, so more of their mail is here than of other people's. "
    "That lifts them wherever mail or contacts are counted.",
    "mail_missing": "Nearly all the mail that they wrote themselves is missing, although many write to them. "
    "Their rank rests on what others sent them.",
    "automated": "Their mail looks automated: this may be a program.",
    "role_account": "This looks like a role or shared address, which several people may have used.",
}
NO_ROWS = np.array([], np.int64)


@dataclass(frozen=True)
class Dossier:
    who: Person
    p_value: float | None
    aliases: list[tuple[str, str]]  # each other address, and why it is theirs
    wrote: Count
    received: Count
    in_reports: bool  # whether some of `received` are reports that only name them
    outbound: Count  # what they wrote to anyone outside the organisation
    private: Count  # and to private addresses
    outside_contacts: list[contacts.Contact]
    private_contacts: list[contacts.Contact]
    reasons: list[Reason]
    chain: contacts.Chain | None
    links: list[contacts.SubjectLink]
    linked: int  # known subjects, of whom `links` holds the closest
    other_subjects: int  # all the known subjects but this person
    contacts: list[contacts.Contact]
    activity: Activity | None
    broker: Broker | None
    writes_for: Person | None
    assistants: list[Person]
    cautions: list[str]
    exhibits: list[Exhibit]


def dossier_of(
    findings: Findings, number: int, withheld: np.ndarray = NO_ROWS, brief: bool = False
) -> Dossier:
    """The messages at the rows `withheld` are counted, but never shown."""
    mail, who = findings.mail, findings.person(number)
    theirs, wrote = Selection.of(mail, number), Selection.written_by(mail, number)
    rows = theirs.rows
    reasons = findings.reasons.of(findings.place(who)) if who.rank else []
    by_ties = any(view_class(reason.view).follows_ties for reason in reasons)
    merged = mail.merges.filter(pc.equal(mail.merges["person"], who.person))
    why = dict(zip(merged["address"].to_pylist(), merged["reason"].to_pylist(), strict=True))
    links, linked = contacts.subject_links(findings, number)
    outside, private = (mail.everyone[column].to_numpy() for column in ("outside", "private"))
    outside_contacts, private_contacts = (
        contacts.written_to(findings, wrote, most_first(wrote.by_recipient * among, contacts.MAX_CONTACTS))
        for among in (outside & ~private, private)
    )
    principal = findings.value("writes_for", number)
    assistants = pc.indices_nonzero(pc.equal(mail.everyone["writes_for"], who.person).fill_null(False))
    places = min(findings.settings.exhibits, BRIEF_EXHIBITS) if brief else findings.settings.exhibits
    return Dossier(
        who=who,
        p_value=findings.value("p_value", number),
        aliases=[(address, why.get(address, "")) for address in who.addresses if address != who.person],
        wrote=wrote,
        received=theirs.not_sent_by(number),
        in_reports=bool((mail.senders[rows] < 0).any()),
        outbound=wrote.that_is("outbound"),
        private=wrote.that_is("private"),
        outside_contacts=outside_contacts,
        private_contacts=private_contacts,
        reasons=reasons,
        chain=contacts.chain_to_subject(findings, number) if by_ties else None,
        links=links,
        linked=linked,
        other_subjects=int((findings.subjects != number).sum()),
        contacts=contacts.close_contacts(findings, number),
        activity=mail.calendar.activity(mail.dates[rows], mail.senders[rows] == number),
        broker=broker_of(findings, number),
        writes_for=findings.known_as(principal) if principal else None,
        assistants=[findings.person(other) for other in assistants.to_pylist()],
        cautions=_cautions(findings, who),
        exhibits=pick_exhibits(
            findings, who, reasons, np.setdiff1d(rows, withheld, assume_unique=True), places
        ),
    )


def _cautions(findings: Findings, who: Person) -> list[str]:
    cautions = [CAUTIONS[note] for note in who.notes if note in CAUTIONS]
    if who.messages.total < LITTLE_MAIL:
        cautions.append("There is little mail to go on. Little mail is not innocence.")
    if who.rank:
        plain = findings.reasons.standing("in_degree", findings.place(who))
        cautions.append(
            f"By the number of people in touch with them alone, they would rank {plain.rank:,} "
            f"of {counted(len(findings.ranked), 'person', 'people')}. Here they rank {who.rank:,}."
        )
    return cautions
