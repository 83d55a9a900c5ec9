"""Merge each person's addresses, and keep the people and messages in scope."""

from pathlib import Path

from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.graph.build import build_network
from tag_core.graph.columns import StoredColumns
from tag_core.graph.identity.rulings import read_rulings
from tag_core.graph.settings import GraphSettings, Scope


def main(name: str) -> None:
    dataset = Dataset(name)
    network = build_network(
        scope=param(Scope, "datasets", name, "scope"),
        settings=param(GraphSettings, "graph"),
        rulings=read_rulings(param(Path, "datasets", name, "merges")),
        messages=StoredColumns(dataset.data("messages.parquet")),
        edges=StoredColumns(dataset.data("edges.parquet")),
    )
    network.save(dataset.data("graph"))
    print(
        f"In scope: {len(network):,} people, {network.mail.num_rows:,} messages and "
        f"{network.links.num_rows:,} links; {network.merges.num_rows:,} addresses were merged as aliases"
    )
    for kind in ("people", "messages"):
        for reason, count in network.account[kind]["left_out"].items():
            if count:
                print(f"Left out ({reason.replace('_', ' ')}): {count:,} {kind}")
