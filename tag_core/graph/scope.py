"""Which people and messages are in scope, and why the others are not."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import TagError
from tag_core.graph.settings import Scope
from tag_core.graph.traffic import Traffic


@dataclass
class Kept:
    """A shrinking mask, and how many entries each reason took from it."""

    mask: np.ndarray
    left_out: dict[str, int]

    def only(self, wanted: np.ndarray, reason: str) -> None:
        self.left_out[reason] = int((self.mask & ~wanted).sum())
        self.mask = self.mask & wanted

    def account(self) -> dict[str, object]:
        return {"found": len(self.mask), "kept": int(self.mask.sum()), "left_out": self.left_out}


def in_domains(addresses: pa.Array, domains: tuple[str, ...]) -> np.ndarray:
    pattern = rf"@([^@]*\.)?({'|'.join(map(re.escape, domains))})$" if domains else ""
    return pc.match_substring_regex(addresses, pattern).to_numpy(zero_copy_only=False)


def select(traffic: Traffic, dates: np.ndarray, inside: np.ndarray, scope: Scope) -> tuple[Kept, Kept]:
    """The people and the messages in scope. `inside` marks the people of the scope's domains."""
    people = Kept(np.ones(traffic.parties, bool), {})
    mail = Kept(np.ones(len(dates), bool), {})
    linked = np.bincount(traffic.message, minlength=len(dates)) > 0

    def kept_links() -> np.ndarray:
        return mail.mask[traffic.message] & people.mask[traffic.source] & people.mask[traffic.target]

    def narrow(wanted: np.ndarray, reason: str, fault: str) -> None:
        people.only(wanted, reason)
        if not people.mask.any():
            raise TagError(f"nobody is in scope: {fault}")
        written_alone = ~linked & (traffic.sender >= 0) & people.mask[traffic.sender]
        has_link = np.bincount(traffic.message[kept_links()], minlength=len(dates)) > 0
        mail.only(has_link | written_alone, reason)
        if not mail.mask.any():
            raise TagError(f"no message is in scope: {fault}")

    if scope.since or scope.until:
        _keep_dates(mail, dates, scope)
        active = [traffic.sender[mail.mask], traffic.target[mail.mask[traffic.message]]]
        active.append(traffic.named[mail.mask[traffic.named_in]])
        people.only(traffic.among(np.concatenate(active)), "outside_dates")
    mail.only(linked | (traffic.sender >= 0), "no_sender_or_link")
    if not mail.mask.any():
        raise TagError("no message is in scope: none has a sender or links two people")
    if scope.domains:
        fault = f"scope.domains ({', '.join(scope.domains)}) leaves out every sender or all their recipients"
        narrow(inside, "outside_domains", fault)
    if scope.two_way:
        links = kept_links()
        both = traffic.among(traffic.source[links]) & traffic.among(traffic.target[links])
        narrow(
            both, "not_two_way", "scope.two_way is on, and no two people who both send and receive are linked"
        )
    return people, mail


def _keep_dates(mail: Kept, dates: np.ndarray, scope: Scope) -> None:
    days = dates.astype("datetime64[D]")
    dated = ~np.isnat(days)
    mail.only(dated, "undated")
    first, last = np.datetime64(scope.since or "0001-01-01"), np.datetime64(scope.until or "9999-12-31")
    mail.only((days >= first) & (days <= last), "outside_dates")
    if not mail.mask.any():
        asked = " and ".join(
            f"scope.{key} ({day})" for key in ("since", "until") if (day := getattr(scope, key))
        )
        span = (
            f"they run from {days[dated].min()} to {days[dated].max()}" if dated.any() else "none has a date"
        )
        raise TagError(f"no message is within {asked}: {span}")
