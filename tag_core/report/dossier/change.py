"""How a person's mail changed around a day: as many days before it are set beside those from it on."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from tag_core.report.correspondence import Count, most_first
from tag_core.report.dossier.contacts import Contact
from tag_core.report.findings import Findings

WORKING_HOURS = "hour:7..18"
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
    mail, small = findings.mail, findings.settings.small_group
    dates, sender = f"date:{first}..{last}", mail.term("from", number)
    kinds = {
        "Wrote": [sender],
        "Received": [mail.term("person", number), f"-{sender}"],
        "Wrote to outside addresses": [sender, "is:outbound"],
        "Wrote to private addresses": [sender, "is:private"],
        "Wrote before 7:00 or from 19:00": [sender, f"-{WORKING_HOURS}"],
    }
    rows = mail.rows(written := f"{sender} {dates}")
    others = most_first(mail.recipients[rows[mail.audience[rows] <= small]].sum(axis=0)).tolist()
    contacts = [
        Contact(
            findings.person(other), mail.count(written, mail.term("person", other), f"recipients:..{small}")
        )
        for other in others[:MAX_NAMED]
    ]
    hours = np.bincount(mail.index.facts["hour"].take(rows).to_numpy(), minlength=24).tolist()
    counts = {words: mail.count(*terms, dates) for words, terms in kinds.items()}
    return Period(first, last, counts, written, hours, others, contacts)
