"""Everything that is said about one person, for the page and the terminal alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from tag_core.base.wording import counted
from tag_core.rank.people_table import MARKS, views_of
from tag_core.rank.surprise import surprise
from tag_core.report.activity import Activity, Calendar
from tag_core.report.communities import Broker, Communities
from tag_core.report.exhibits import Exhibit, pick_exhibits
from tag_core.report.findings import Findings, Person, row_of
from tag_core.train.settings import VIEW_WORDS

CONTACTS = 6
LITTLE_MAIL = 10
CAUTIONS = {
    "mailbox_owner": "Their mailbox was collected, so more of their mail is here than of other people's, "
    "which lifts them in views that count mail or contacts.",
    "automated": "Their mail looks automated: this may be a program.",
    "role_account": "This looks like a role or shared address, which several people may have used.",
    "little_mail": "There is little mail to go on, so the score is uncertain. Little mail is not innocence.",
}


@dataclass(frozen=True)
class Standing:
    """Where a person stands on one measure, among everyone."""

    rank: int  # the best among those tied
    above: float  # the share of people who score lower


@dataclass(frozen=True)
class Reason:
    view: str
    words: str
    share: float  # of the score's weight
    standing: Standing
    lift: float  # the share, times their surprise in this view: what it adds to the score; at least 0


@dataclass(frozen=True)
class SubjectLink:
    """The small-group mail that a person shares with one known subject."""

    subject: Person
    wrote: int  # to the subject
    received: int  # from the subject
    together: int  # both received it, or are named in it
    span: str
    exhibits: list[int]  # their numbers in the dossier


@dataclass(frozen=True)
class Dossier:
    who: Person
    p_value: float | None
    aliases: list[tuple[str, str]]  # each other address, and why it is theirs
    wrote: int
    received: int
    named: int  # in reports, which nobody in them wrote
    reasons: list[Reason]
    exhibits: list[Exhibit]
    links: list[SubjectLink]
    unlinked: int  # other known subjects
    contacts: list[tuple[Person, int]]  # and the messages that went between the two
    activity: Activity | None
    broker: Broker | None
    marks: list[str]  # keys of CAUTIONS
    in_degree: int
    by_in_degree: Standing

    @property
    def traffic(self) -> str:
        mail = [f"Wrote {self.wrote:,} and received {self.received:,}."] * bool(self.wrote + self.received)
        return " ".join(mail + [f"Named in {counted(self.named, 'report')}."] * bool(self.named))

    @property
    def messages(self) -> int:
        return self.wrote + self.received + self.named

    @property
    def cautions(self) -> list[str]:
        link = "named with them" if self.named == self.messages > 0 else "wrote to them"
        plain = (
            f"By in-degree alone ({counted(self.in_degree, 'person', 'people')} {link}) they would "
            f"rank {self.by_in_degree.rank:,}, against {self.who.rank:,} here."
        )
        return [*(CAUTIONS[mark] for mark in self.marks), plain]


def dossiers(findings: Findings, people: Sequence[int]) -> list[Dossier]:
    clerk = _Clerk(findings)
    reasons = {person: clerk.reasons(person) for person in people}
    lifts = {person: {reason.view: reason.lift for reason in found} for person, found in reasons.items()}
    return list(map(clerk.dossier, reasons, reasons.values(), pick_exhibits(findings, lifts)))


class _Clerk:
    """Holds what all dossiers share, so that each costs only as much as its person's mail."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.calendar = Calendar(findings.dates)
        self.communities = Communities(findings)
        self.views = [view for view in views_of(findings.people) if findings.weights.get(view, 0) > 0]
        measures = ["in_degree", *(f"{view}_score" for view in self.views)]
        self.sorted = {name: np.sort(findings.people[name].to_numpy()) for name in measures}
        self.surprises = {view: surprise(findings.people[f"{view}_score"].to_numpy()) for view in self.views}
        self.subjects_in = findings.network.party[findings.subjects].T.tocsr()  # mail by known subjects

    def dossier(self, number: int, reasons: list[Reason], exhibits: list[Exhibit]) -> Dossier:
        findings = self.findings
        who, mail = findings.person(number), findings.mail_of(number)
        wrote, named = findings.senders[mail] == number, findings.senders[mail] < 0
        merged = findings.merges.filter(pc.equal(findings.merges["person"], who.person))
        why = dict(zip(merged["address"].to_pylist(), merged["reason"].to_pylist(), strict=True))
        links = self._links(number, mail[findings.small_group[mail]], exhibits)
        marks = [mark for mark in MARKS if findings.value(mark, number)]
        return Dossier(
            who=who,
            p_value=findings.value("p_value", number),
            aliases=[(a, why.get(a, "")) for a in findings.value("addresses", number) if a != who.person],
            wrote=int(wrote.sum()),
            received=int((~wrote & ~named).sum()),
            named=int(named.sum()),
            reasons=reasons,
            exhibits=exhibits,
            links=links,
            unlinked=int((findings.subjects != number).sum()) - len(links),
            contacts=self._contacts(number),
            activity=self.calendar.activity(findings.dates[mail], wrote),
            broker=self.communities.broker(number),
            marks=marks + ["little_mail"] * (len(mail) < LITTLE_MAIL),
            in_degree=int(findings.value("in_degree", number)),
            by_in_degree=self._standing("in_degree", number),
        )

    def _standing(self, measure: str, number: int) -> Standing:
        everyone, value = self.sorted[measure], self.findings.people[measure].to_numpy()[number]
        lower, at_most = everyone.searchsorted(value, "left"), everyone.searchsorted(value, "right")
        return Standing(int(len(everyone) - at_most) + 1, float(lower / max(len(everyone) - 1, 1)))

    def reasons(self, number: int) -> list[Reason]:
        """The view that lifts them most comes first."""
        weights, reasons = self.findings.weights, []
        for view in self.views:
            share = weights[view] / sum(weights[view] for view in self.views)
            standing = self._standing(f"{view}_score", number)
            height = max(float(self.surprises[view][number]), 0.0)
            reasons.append(Reason(view, VIEW_WORDS[view], share, standing, share * height))
        return sorted(reasons, key=lambda reason: (-reason.lift, -reason.share))

    def _links(self, number: int, mail: np.ndarray, exhibits: list[Exhibit]) -> list[SubjectLink]:
        findings, links = self.findings, []
        by_subject = self.subjects_in[mail].T.tocsr()
        for place in np.flatnonzero(np.diff(by_subject.indptr)).tolist():
            if (subject := findings.subjects[place]) == number:
                continue
            shared = mail[row_of(by_subject, place)[0]]
            wrote, received = (
                int((findings.senders[shared] == sender).sum()) for sender in (number, subject)
            )
            days = findings.dates[shared].astype("datetime64[D]")
            days = np.unique(days[~np.isnat(days)])
            span = " to ".join(map(str, np.unique(days[[0, -1]]))) if len(days) else "undated"
            shown = [n for n, exhibit in enumerate(exhibits, 1) if exhibit.mail in shared]
            together = len(shared) - wrote - received
            links.append(SubjectLink(findings.person(subject), wrote, received, together, span, shown))
        return sorted(links, key=lambda link: -(link.wrote + link.received + link.together))

    def _contacts(self, number: int) -> list[tuple[Person, int]]:
        others, strength = row_of(self.findings.ties, number)
        mail = self.findings.mail_of(number)
        senders = self.findings.senders[mail]

        def between(other: int) -> int:
            shared = np.isin(mail, row_of(self.findings.network.party, other)[0])
            return int((shared & np.isin(senders, [number, other, -1])).sum())

        closest = others[np.lexsort([others, -strength])[:CONTACTS]]
        return [(self.findings.person(other), between(other)) for other in closest]
