"""The best leads, the known subjects and those who connect them, drawn with only their strongest ties."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from tag_core.base.wording import one_line
from tag_core.report.disk import geodesic, lay_out
from tag_core.report.findings import Findings, Person

RADIUS = 440  # in the drawing's own units, as are the sizes below
MAX_SUBJECTS = 20
MAX_NEIGHBOURS = 12
TIES_EACH = 2
_NAME_LENGTH, _LETTER_WIDTH, _HEIGHT = 20, 7.2, 46


@dataclass(frozen=True)
class Dot:
    who: Person
    kind: str  # "lead", "subject" or "neighbour"
    name: str
    x: float
    y: float


@dataclass(frozen=True)
class Arc:
    start: Dot
    end: Dot
    path: str
    width: float


@dataclass(frozen=True)
class Picture:
    dots: list[Dot]
    arcs: list[Arc]


def draw(findings: Findings) -> Picture:
    leads = findings.leads[: findings.settings.pictured]
    core = np.concatenate([leads, _closest(findings, findings.subjects, leads, MAX_SUBJECTS)])
    numbers = np.concatenate([core, _neighbours(findings, core)])
    strength = findings.ties[numbers][:, numbers].toarray().astype(float)
    weight = np.log1p(strength) / max(np.log1p(strength.max(initial=0)), 1e-9)
    lengths = np.where(_backbone(strength), 1.5 - weight / 2, 0)
    people = [findings.person(number) for number in numbers]
    names = [one_line(who.name.partition("@")[0] or who.name, _NAME_LENGTH) for who in people]
    widths = np.array([max(len(name) * _LETTER_WIDTH, 30) + 8 for name in names])
    points = _spread(lay_out(csgraph.shortest_path(lengths, directed=False)) * RADIUS, widths)
    dots = []
    for place, (who, name, (x, y)) in enumerate(zip(people, names, points.round(1).tolist(), strict=True)):
        kind = "lead" if place < len(leads) else "subject" if who.label == "subject" else "neighbour"
        dots.append(Dot(who, kind, name, x, y))
    pairs = zip(*np.nonzero(np.triu(lengths)), strict=True)
    return Picture(dots, [_arc(dots[i], dots[j], weight[i, j]) for i, j in pairs])


def _closest(findings: Findings, people: np.ndarray, to: np.ndarray, most: int) -> np.ndarray:
    return people[np.argsort(-findings.ties[to].sum(axis=0)[people], kind="stable")[:most]]


def _neighbours(findings: Findings, core: np.ndarray) -> np.ndarray:
    """Those who take the largest shares of the mail of two or more of the pictured people."""
    ties = findings.ties[core]
    shares = (ties / np.maximum(ties.sum(axis=1), 1e-9)[:, None]).tocsr().sqrt()
    pull = shares.sum(axis=0) * np.where((ties > 0).sum(axis=0) >= 2, 1, 1e-3)
    pull[core] = 0
    best = np.argsort(-pull, kind="stable")[:MAX_NEIGHBOURS]
    return best[pull[best] > 0]


def _backbone(strength: np.ndarray) -> np.ndarray:
    """Each person's strongest ties, and the strongest that keep the linked people connected."""
    kept = csgraph.minimum_spanning_tree(-strength).toarray() != 0
    np.put_along_axis(kept, np.argsort(-strength, axis=1, kind="stable")[:, :TIES_EACH], True, axis=1)
    return (kept | kept.T) & (strength > 0)


def _spread(points: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Nudge points apart, inside the disk, until their names no longer cover each other."""
    room = np.stack([(widths[:, None] + widths) / 2, np.full((len(widths),) * 2, _HEIGHT)], axis=-1)
    points = points + np.random.default_rng(0).normal(0, 0.5, points.shape)
    for _ in range(400):
        gaps = (points[:, None] - points) / room
        reach = (gaps**4).sum(axis=-1) ** 0.25 + 9 * np.eye(len(points))
        if (np.abs(gaps).max(axis=-1) + np.eye(len(points)) >= 1).all():
            break
        push = np.maximum(1.2 - reach, 0) / np.maximum(reach, 1e-6)
        points = points + 0.2 * (gaps * room * push[..., None]).sum(axis=1)
        points *= np.minimum(1, 0.93 * RADIUS / np.maximum(np.hypot(*points.T), 1e-9))[:, None]
    return points


def _arc(start: Dot, end: Dot, weight: float) -> Arc:
    bend = RADIUS * geodesic(np.array([start.x, start.y]) / RADIUS, np.array([end.x, end.y]) / RADIUS)
    curve = f"A{abs(bend):.0f} {abs(bend):.0f} 0 0 {int(bend > 0)} " if bend else "L"
    return Arc(start, end, f"M{start.x} {start.y}{curve}{end.x} {end.y}", round(0.6 + 2.6 * weight, 1))
