"""What is known of each message besides its words: who was party to it, and which filters it passes."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa

from tag_core.graph.identity.names import organisation
from tag_core.search.domains import domain_of

BULK_AUDIENCE = 20  # mail to more people than this is bulk
_OUTSIDE = ("outside", "private")
FACTS = pa.schema(
    [
        ("message", pa.string()),
        ("former_ids", pa.list_(pa.string())),
        ("sources", pa.list_(pa.string())),
        ("date", pa.timestamp("ms", "UTC")),
        ("utc_offset", pa.int16()),
        ("hour", pa.int8()),  # by the sender's clock, or else in UTC; -1 for undated mail
        ("thread", pa.int32()),  # a number that the messages of one thread share
        ("sender", pa.int32()),  # a row of everyone.parquet; -1 for none
        ("recipients", pa.list_(pa.int32())),  # distinct, and without the sender
        ("documents", pa.list_(pa.int32())),  # rows of documents.parquet
        ("bulk", pa.bool_()),  # a program sent it, or it went to many people
        ("attached", pa.bool_()),
        ("outbound", pa.bool_()),  # from the organisation to an address outside it
        ("private", pa.bool_()),  # to an address at a public mail provider
        ("draft", pa.bool_()),
    ]
)


def own_domains(everyone: pa.Table, scope_domains: Sequence[str]) -> tuple[str, ...]:
    """The scope's domains or, with none, the domain whose people send and receive the most mail."""
    if scope_domains:
        return tuple(scope_domains)
    mail: Counter[str] = Counter()
    for person, sent, received in zip(
        *(everyone[n].to_pylist() for n in ("person", "sent", "received")), strict=True
    ):
        mail[organisation(person)] += sent + received
    del mail[""]
    return tuple(domain for domain, _ in mail.most_common(1))


class Parties:
    """Works out the facts that follow from a message's addresses."""

    def __init__(self, everyone: pa.Table, domains: tuple[str, ...]) -> None:
        self._addresses = everyone["addresses"].to_pylist()
        self._numbers = {address: number for number, its in enumerate(self._addresses) for address in its}
        self._automated = everyone["automated"].to_pylist()
        self._endings = tuple(f".{domain}" for domain in domains)
        self._place = lru_cache(maxsize=1 << 20)(self._place_of)

    def facts(self, message: dict[str, Any]) -> dict[str, Any]:
        writer = message["sender"] or ""
        others = {*(message["to"] or ()), *(message["cc"] or ()), *(message["bcc"] or ())} - {writer}
        sender = self._numbers.get(writer, -1)
        recipients = sorted({self._numbers.get(address, -1) for address in others} - {sender, -1})
        places = set(map(self._place, others)) if writer and not message["draft"] else set()
        return {
            "sender": sender,
            "recipients": recipients,
            "bulk": bool(message["bulk"])
            or (sender >= 0 and (self._automated[sender] or len(recipients) > BULK_AUDIENCE)),
            "attached": bool(message["attachments"]),
            "outbound": self._place(writer) == "inside" and not places.isdisjoint(_OUTSIDE),
            "private": "private" in places,
            "draft": bool(message["draft"]),
        }

    def people(self) -> dict[str, pa.Array]:
        """Who has no address in the organisation but has one outside, and who has a private address."""
        places = [set(map(self._place, its)) for its in self._addresses]
        outside = ["inside" not in its and not its.isdisjoint(_OUTSIDE) for its in places]
        return {"outside": pa.array(outside), "private": pa.array(["private" in its for its in places])}

    def _place_of(self, address: str) -> str:
        if "." not in (domain := domain_of(address)):
            return "unknown"  # a bare name, or a name within a mail system
        if f".{domain}".endswith(self._endings):
            return "inside"
        return "outside" if organisation(address) else "private"
