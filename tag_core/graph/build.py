"""From parsed messages to the network: merge aliases, then apply the scope."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tag_core.base.store import write_json, write_table
from tag_core.graph.assistants import writes_for
from tag_core.graph.columns import Columns, column_of, places
from tag_core.graph.identity.merging import Rulings
from tag_core.graph.identity.people import Identities, identify
from tag_core.graph.mailboxes import Mailboxes, find_mailboxes
from tag_core.graph.network import EVERYONE, LINKS, MAIL, PEOPLE, Network, tally
from tag_core.graph.scope import in_domains, select
from tag_core.graph.settings import GraphSettings, Scope
from tag_core.graph.traffic import Traffic, address_traffic
from tag_core.graph.traits import automated, mail_missing, role_accounts


@dataclass(frozen=True)
class BuiltNetwork(Network):
    """A network, with the record of how it was made."""

    everyone: pa.Table
    mailboxes: pa.Table
    merges: pa.Table  # person, address, reason; people out of scope too
    account: dict[str, Any]  # the people and messages found, kept and left out

    def save(self, folder: Path) -> None:
        super().save(folder)
        for name in ("everyone", "mailboxes", "merges"):
            write_table(folder / f"{name}.parquet", getattr(self, name))
        write_json(folder / "scope.json", self.account)


def build_network(
    messages: Columns,
    edges: Columns,
    scope: Scope | None = None,
    settings: GraphSettings | None = None,
    rulings: Rulings | None = None,
) -> BuiltNetwork:
    """The network of the tables that parsing writes. It reads no text and no Bcc list."""
    scope = scope or Scope()
    addresses, traffic = address_traffic(messages, edges)
    who = identify(messages, addresses, traffic, settings or GraphSettings(), rulings or Rulings())
    traffic, dates = traffic.between(who.person), messages["date"]
    inside = traffic.among(who.person[in_domains(addresses, scope.domains)])
    people, mail = select(traffic, dates.to_numpy(), inside, scope)
    mailboxes = find_mailboxes(messages, traffic)
    sent_by = np.append(who.person, -1)[places(column_of(messages, "sent_by"), addresses)]
    everyone = _everyone(who, messages, traffic, sent_by, mailboxes, people.mask)
    return BuiltNetwork(
        everyone.select(PEOPLE.names).filter(people.mask).combine_chunks(),
        *_mail_and_links(traffic, dates, people.mask, mail.mask),
        everyone=everyone,
        mailboxes=mailboxes.table(who.people["person"]),
        merges=who.merges,
        account={
            "scope": scope.model_dump(mode="json"),
            "addresses": len(addresses),
            "merged_addresses": who.merges.num_rows,
            "people": people.account(),
            "messages": mail.account(),
        },
    )


def _everyone(
    who: Identities,
    messages: Columns,
    traffic: Traffic,
    sent_by: np.ndarray,
    mailboxes: Mailboxes,
    in_scope: np.ndarray,
) -> pa.Table:
    program = automated(who.people["person"], messages, traffic)
    role = role_accounts(who.people, messages, traffic) | traffic.among(who.person[who.shared])
    principal = writes_for(who.people, traffic, sent_by, mailboxes)
    received = tally(traffic.target, traffic.message, (traffic.parties, len(traffic.sender)))
    columns = {
        "automated": program,
        "role_account": role,
        "mailbox_owner": traffic.among(mailboxes.owner),
        "writes_for": who.people["person"].take(pa.array(principal, mask=(principal < 0) | program | role)),
        "mail_missing": mail_missing(traffic, program | role),
        "in_scope": in_scope,
        "sent": traffic.count(traffic.sender),
        "received": np.diff(received.indptr),
    }
    return pa.table(
        {**dict(zip(who.people.column_names, who.people.columns, strict=True)), **columns}, EVERYONE
    ).combine_chunks()


def _mail_and_links(
    traffic: Traffic, dates: pa.ChunkedArray, people: np.ndarray, mail: np.ndarray
) -> tuple[pa.Table, pa.Table]:
    """The tables of the people and messages that the two masks keep, numbered afresh."""
    person, number = np.cumsum(people) - 1, np.cumsum(mail) - 1
    rows = np.flatnonzero(mail)
    audience = np.diff(tally(traffic.message, traffic.target, (len(mail), len(people))).indptr)
    sender = np.where(traffic.sender >= 0, person[traffic.sender], -1)
    kept = mail[traffic.message] & people[traffic.source] & people[traffic.target]
    links = [person[traffic.source[kept]], person[traffic.target[kept]], number[traffic.message[kept]]]
    columns = [rows, sender[rows], audience[rows], dates.take(rows).combine_chunks()]
    return pa.table(columns, schema=MAIL), pa.table(links, schema=LINKS)
