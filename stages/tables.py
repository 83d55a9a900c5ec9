"""Lay a study's figures out as the paper's tables and plot."""

from pathlib import Path

from tag_core.base.store import read_json, replacing
from tag_core.studies.plot import plot_sizes
from tag_core.studies.tables import markdown


def main(name: str) -> None:
    figures, page, plot = (Path("metrics", "studies", f"{name}.{kind}") for kind in ("json", "md", "png"))
    record = read_json(figures)
    title = (record["paper"] or name).capitalize()
    plot_sizes(title, record, plot)
    with replacing(page) as scratch:
        scratch.write_text(markdown(title, record, plot.name), encoding="utf-8")
    print(f"The tables are in {page.absolute()}.")
