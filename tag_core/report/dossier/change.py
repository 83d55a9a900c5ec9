"""How a person's mail changed around a day: as many days before it are set beside those from it on."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from tag_core.report.correspondence import most_first
from tag_core.report.counts import Count, Selection
from tag_core.report.dossier.contacts import Contact, written_to
from tag_core.report.findings import Findings

MAX_NAMED = 25


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    counts: dict[str, Count]  # by the words for each
    written: str  # the query for what they wrote in it
    hours: list[int]  # how many of those they wrote in each hour of the day
    everyone: list[int]  # the numbers of all whom they wrote to in small groups
    contacts: list[Contact]  # the first of those

    hour_names = tuple(f"{hour}:00" for hour in range(24))
    hour_terms = tuple(f"hour:{hour}" for hour in range(24))


def change_around(findings: Findings, number: int, day: date, days: int) -> tuple[Period, Period]:
    one, span = timedelta(1), timedelta(days)
    return _period(findings, number, day - span, day - one), _period(findings, number, day, day + span - one)


def _period(findings: Findings, number: int, first: date, last: date) -> Period:
    wrote = Selection.written_by(findings.mail, number).between(first, last)
    counts: dict[str, Count] = {
        "Wrote": wrote,
        "Received": Selection.of(findings.mail, number).not_sent_by(number).between(first, last),
        "Wrote to outside addresses": wrote.that_is("outbound"),
        "Wrote to private addresses": wrote.that_is("private"),
        "Wrote before 7:00 or from 19:00": wrote.outside_hours(7, 18),
    }
    small = wrote.to_at_most(findings.settings.small_group)
    others, hours = most_first(small.by_recipient), np.bincount(wrote.hours, minlength=24).tolist()
    contacts = written_to(findings, small, others[:MAX_NAMED])
    return Period(first, last, counts, wrote.query, hours, others.tolist(), contacts)
