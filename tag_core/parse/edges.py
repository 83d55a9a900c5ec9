"""The edges that messages make."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.parse.schema import EDGES


def edges_of(messages: pa.Table) -> pa.Table:
    """One edge for each sender, recipient and message, and one for each pair named in a report.

    A draft reached nobody, so it has none.
    """
    sent = messages.select(["message", "sender", "to", "cc", "bcc"]).filter(
        pc.invert(messages["draft"].fill_null(False))
    )
    mail = sent.filter(pc.field("sender") != "")
    parts = [_report_edges(sent.filter(sent["sender"].is_null()))]
    for kind in ("to", "cc", "bcc"):
        recipients = mail[kind].combine_chunks()
        rows = pc.list_parent_indices(recipients)
        columns = [
            mail["sender"].take(rows),
            recipients.flatten(),
            mail["message"].take(rows),
            pa.repeat(kind, len(rows)),
        ]
        parts.append(pa.table(columns, EDGES))
    edges = pa.concat_tables(parts)
    return edges.sort_by("message").combine_chunks()


def _report_edges(reports: pa.Table) -> pa.Table:
    sources, targets, messages = [], [], []
    for message, named in zip(reports["message"].to_pylist(), reports["to"].to_pylist(), strict=True):
        people = np.array(sorted(named), object)
        first, second = np.triu_indices(len(people), 1)
        sources += people[first].tolist()
        targets += people[second].tolist()
        messages += [message] * len(first)
    return pa.table([sources, targets, messages, ["report"] * len(messages)], EDGES)
