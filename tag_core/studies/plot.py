"""The ablation over embedding sizes, as in the paper's Figures 5 and 6."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tag_core.base.store import replacing
from tag_core.studies import published

TITLES = ("PR-AUC at 5%", "TPR", "FPR", "Guarantee")


def plot_sizes(name: str, record: dict[str, Any], path: Path) -> None:
    sizes = record["sizes"]
    rows = [record["rows"][f"size_{size}"] for size in sizes]
    theirs = published.DETECTION.get(record["paper"], {}).get("TAG")
    figure = Figure(figsize=(10, 3), layout="constrained")
    panels = figure.subplots(1, len(TITLES), sharey=True)
    for place, (panel, key) in enumerate(zip(panels, published.FIGURES, strict=True)):
        mean, spread = (np.array([row[key + suffix] for row in rows]) for suffix in ("", "_std"))
        panel.plot(sizes, mean, "o-", label=f"HGCN: mean ± standard deviation of {record['seeds']} seeds")
        panel.fill_between(sizes, mean - spread, mean + spread, alpha=0.2)
        if theirs:
            label = "The paper's TAG, on its own data"
            panel.errorbar(published.SIZE, *theirs[place], fmt="s", color="black", capsize=3, label=label)
        panel.set_xscale("log", base=2)
        panel.set_xticks(sizes, map(str, sizes))
        panel.set(title=TITLES[place], xlabel="Embedding size", ylim=(0, 1.03))
        panel.grid(alpha=0.3)
    figure.suptitle(f"{name} ({'synthetic' if record['synthetic'] else 'real'} data)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png", dpi=110)
