"""Which people and messages the offline report holds. Only those are links in it."""

from dataclasses import dataclass

import numpy as np

from tag_core.report.charts.picture import around_leads
from tag_core.report.communities import top_brokers
from tag_core.report.counts import Count, Selection
from tag_core.report.dossier.dossier import NO_ROWS, Dossier, dossier_of
from tag_core.report.findings import Findings
from tag_core.report.links import Links
from tag_core.report.matter_story import Story
from tag_core.report.person import Person
from tag_core.search.messages import Message

MAX_LISTED = 20_000  # people in the table, beside those who have a dossier
MAX_FLAGGED, MAX_SUBJECTS = 300, 100  # who get a dossier for that reason alone
MAX_MESSAGES = 2500  # beyond these, each count of mail with a known subject gets only one message
MAX_IN_A_LIST = 10


@dataclass(frozen=True)
class Listing:
    number: int
    count: Count
    rows: list[int]  # those of the counted messages that the page holds, oldest first


class Contents(Links):
    def __init__(self, findings: Findings, stories: list[Story]) -> None:
        self.findings, self.stories = findings, stories
        self.picture, self.brokers = around_leads(findings), top_brokers(findings)
        self.withheld = np.unique(np.concatenate([NO_ROWS, *(story.withheld for story in stories)]))
        best = set(findings.leads[: findings.settings.leads].tolist())
        self.dossiers = {
            number: dossier_of(findings, number, self.withheld, brief=number not in best)
            for number in self._with_dossiers().tolist()
        }
        order = findings.order
        listed = (np.arange(len(order)) < min(len(findings.ranked), MAX_LISTED)) | np.isin(
            order, [*self.dossiers]
        )
        self.people = [findings.person(number) for number in order[listed]]
        held = {event.row for story in stories for event in story.events}
        held |= {exhibit.row for story in stories for part in story.parts for exhibit in part.exhibits}
        held -= set(self.withheld.tolist())
        self.listings = self._listings(held)
        self.messages = dict(zip(sorted(held), findings.mail.index.fetch(sorted(held)), strict=True))
        self._ids = {message.message for message in self.messages.values()}

    def person(self, who: Person) -> str | None:
        if who.number not in self.dossiers:
            return None
        return f"#lead-{who.lead}" if who.lead else f"#person-{who.number}"

    def mail(self, query: str) -> str | None:
        return f"#list-{self.listings[query].number}" if query in self.listings else None

    def message(self, message: Message) -> str | None:
        return f"#message-{message.message}" if message.message in self._ids else None

    def _with_dossiers(self) -> np.ndarray:
        """The best leads, the flagged, the known subjects, and whoever the other sections are about."""
        findings = self.findings
        wanted = [*findings.leads[: findings.settings.leads], *findings.groups["flag"][:MAX_FLAGGED]]
        wanted += [*findings.subjects[:MAX_SUBJECTS], *(broker.who.number for broker in self.brokers)]
        wanted += [dot.who.number for dot in self.picture.dots]
        wanted += findings.mail.numbers_of([*{part.person for story in self.stories for part in story.parts}])
        return findings.order[np.isin(findings.order, wanted)]

    def _listings(self, held: set[int]) -> dict[str, Listing]:
        """Adds to `held`: a message for each count, and then more for those of the best-ranked people."""
        mail = self.findings.mail
        counts = {
            count.query: count for one in self.dossiers.values() for count in _linked(one) if count.total
        }
        offered = {}
        for query, count in counts.items():
            rows = np.setdiff1d(count.rows, self.withheld, assume_unique=True)
            offered[query] = rows[
                np.argsort(mail.audience[rows], kind="stable")
            ].tolist()  # the most private first
            if held.isdisjoint(offered[query]):
                held.update(offered[query][:1])
        for wanted in offered.values():
            held.update(wanted[:MAX_IN_A_LIST] if len(held) < MAX_MESSAGES else ())
        listings = {}
        for number, (query, count) in enumerate(counts.items(), 1):
            rows = np.array([row for row in offered[query] if row in held][:MAX_IN_A_LIST], np.int64)
            listings[query] = Listing(
                number, count, rows[np.argsort(mail.dates[rows], kind="stable")].tolist()
            )
        return listings


def _linked(dossier: Dossier) -> list[Selection]:
    steps = dossier.chain.steps if dossier.chain else []
    return [*(count for link in dossier.links for count in link.counts), *(step.messages for step in steps)]
