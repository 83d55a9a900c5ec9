from datetime import UTC, datetime

import pyarrow as pa
import pytest

from tag_core.base.addresses import parse_addresses
from tag_core.graph.build import build_network
from tag_core.graph.identity.merging import Rulings
from tag_core.graph.settings import GraphSettings, Scope
from tag_core.parse.schema import EDGES, MESSAGES


def parsed(mails):
    """The parsed tables of (From, To) or (From, To, other columns). A mail with no From is a report."""
    messages, edges = [], []
    for number, (sender, to, *extra) in enumerate(mails):
        row = {
            "message": f"m{number}",
            "sender": parse_addresses(sender)[0] if sender else None,
            "date": datetime(2020, 1, 1, 12, tzinfo=UTC),
            "to": parse_addresses(to),
            "from_header": sender,
            "to_header": to,
            **(extra[0] if extra else {}),
        }
        messages.append(row)
        if sender:
            edges += [(row["sender"], target, row["message"], "to") for target in row["to"]]
        else:
            edges += [(a, b, row["message"], "report") for a in row["to"] for b in row["to"] if a < b]
    edges = [dict(zip(EDGES.names, edge, strict=True)) for edge in edges]
    return pa.Table.from_pylist(messages, MESSAGES), pa.Table.from_pylist(edges, EDGES)


@pytest.fixture(scope="session")
def tables():
    return parsed


@pytest.fixture(scope="session")
def build():
    def build(*mails, merge=(), apart=(), merge_aliases=True, **scope):
        settings = GraphSettings(merge_aliases=merge_aliases)
        return build_network(*parsed(mails), Scope(**scope), settings, Rulings(tuple(merge), tuple(apart)))

    return build
