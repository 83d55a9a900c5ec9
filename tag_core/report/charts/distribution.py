"""The spread of the scores, for the chart that shows the thresholds."""

from dataclasses import dataclass

import numpy as np

from tag_core.report.findings import Findings
from tag_core.report.person import Person

BINS = 50
MAX_MARKED = 300  # labelled people of each kind


@dataclass(frozen=True)
class Distribution:
    low: float
    high: float
    counts: list[int]  # of the unlabelled, in equal bins
    subjects: list[Person]
    cleared: list[Person]

    def along(self, score: float) -> float:
        """How far along the axis a score lies, from 0 to 1."""
        return min(max((score - self.low) / (self.high - self.low), 0), 1)

    @property
    def ticks(self) -> list[float]:
        """Up to eight round scores along the axis."""
        least = (self.high - self.low) / 7
        steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
        step = steps[steps >= least][0]
        return (np.arange(int(np.ceil(self.low / step)), int(self.high // step) + 1) * step).tolist()

    @property
    def heights(self) -> list[float]:
        """From 0 to 1, on a logarithmic scale, since the leads are in the thin tail."""
        return (np.log1p(self.counts) / np.log1p(max(*self.counts, 1))).tolist()


def distribution(findings: Findings) -> Distribution:
    scores = findings.people["score"].to_numpy()
    edges = np.histogram_bin_edges(scores[np.isfinite(scores)].astype(float).round(9), BINS)
    counts, _ = np.histogram(scores[findings.leads].clip(edges[0], edges[-1]), edges)

    def marked(label: str) -> list[Person]:
        people = np.intersect1d(findings.groups[label], findings.mail.in_scope)
        return [findings.person(number) for number in people[:: len(people) // MAX_MARKED + 1]]

    return Distribution(edges[0], edges[-1], counts.tolist(), marked("subject"), marked("cleared"))
