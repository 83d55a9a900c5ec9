"""The network as GraphML, which Gephi opens. Whole columns become XML at once."""

from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.store import replacing
from tag_core.rank.people_table import best_first
from tag_core.report.exports import plain
from tag_core.report.findings import Findings

_NODE = {"label": "string", "person": "string", "rank": "int", "score": "double", "verdict": "string"}
_NODE |= {"known": "string", "broker_score": "double", "community": "int"}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def export_graphml(path: Path, findings: Findings) -> None:
    """The best-ranked people, and an edge with the count of messages from each sender to each recipient."""
    kept = best_first(findings.ranked)[: findings.settings.graphml_people]
    people = findings.ranked.take(kept)
    columns = {name: people[name] for name in ("person", "score", "verdict", "broker_score", "community")}
    columns["label"] = pc.if_else(
        pc.equal(people["name"].fill_null(""), ""), people["person"], people["name"]
    )
    columns |= {"known": people["label"], "rank": pa.array(np.arange(1, len(kept) + 1))}
    edges = findings.mail.network.counts[kept][:, kept].tocoo()
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for name, kind in _NODE.items():
            file.write(f'<key id="{name}" for="node" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n')
        file.write('<graph edgedefault="directed">\n')
        data = [
            _join(f'<data key="{name}">', _text(columns[name]), "</data>").fill_null("") for name in _NODE
        ]
        _write(file, _join('<node id="', _text(columns["rank"]), '">', *data, "</node>\n"))
        for start in range(0, edges.nnz, 100_000):
            source, target, weight = (
                pa.array(part[start : start + 100_000].astype(np.int64) + shift).cast(pa.string())
                for part, shift in ((edges.row, 1), (edges.col, 1), (edges.data, 0))
            )
            ends = ('<edge source="', source, '" target="', target, '">')
            _write(file, _join(*ends, '<data key="weight">', weight, "</data></edge>\n"))
        file.write("</graph>\n</graphml>\n")


def _text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = plain(column).cast(pa.string())
    for letter, escape in _ESCAPES.items():
        column = pc.replace_substring(column, letter, escape)
    return column


def _join(*parts: object) -> pa.Array:
    """Null wherever a part is null."""
    return pc.binary_join_element_wise(*parts, "")


def _write(file: TextIO, lines: pa.Array) -> None:
    file.write("".join(lines.to_pylist()))
