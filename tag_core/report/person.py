"""A person, as a list or a picture shows them."""

from dataclasses import dataclass

from tag_core.report.counts import Count

NOTES = {
    "mailbox_owner": "mailbox collected",
    "mail_missing": "own mail missing",
    "writes_for": "assistant",
    "role_account": "role account",
    "automated": "automated",
    "broker": "broker",
}


@dataclass(frozen=True)
class Person:
    number: int
    person: str
    name: str  # their address, if the mail gives no name
    addresses: list[str]
    rank: int | None  # among everyone in scope, as in people.csv; None for someone out of scope
    lead: int | None  # their place among the unlabelled
    label: str | None
    role: str | None
    score: float | None
    verdict: str | None
    notes: list[str]  # keys of NOTES
    messages: Count
