"""Brokers, and names for the communities that they join."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from tag_core.report.findings import Findings
from tag_core.report.person import Person

NAMED_BY = 2  # members
LISTED = 10  # brokers


@dataclass(frozen=True)
class Broker:
    who: Person
    score: float
    joins: list[list[Person]]  # the best connected members of each community


def broker_of(findings: Findings, number: int) -> Broker | None:
    if not findings.value("broker", number):
        return None
    joins = (_members(findings, found, number) for found in findings.value("communities", number) or [])
    return Broker(findings.person(number), findings.value("broker_score", number), list(filter(None, joins)))


def top_brokers(findings: Findings) -> list[Broker]:
    """Programs and role accounts write to everyone, so they are left out."""
    people = findings.ranked
    if "broker" not in people.column_names:
        return []
    human = ~(people["automated"].to_numpy() | people["role_account"].to_numpy())
    brokers = np.flatnonzero(people["broker"].to_numpy() & human)
    best = brokers[np.argsort(-people["broker_score"].to_numpy()[brokers], kind="stable")[:LISTED]]
    return [broker for number in findings.mail.in_scope[best] if (broker := broker_of(findings, number))]


def _members(findings: Findings, community: int, without: int) -> list[Person]:
    people = findings.ranked
    members = np.flatnonzero(pc.equal(people["community"], community).fill_null(False).to_numpy())
    degree = sum(people[name].to_numpy()[members].astype(float) for name in ("in_degree", "out_degree"))
    best = findings.mail.in_scope[members[np.argsort(-degree, kind="stable")]]
    return [findings.person(number) for number in best[best != without][:NAMED_BY]]
