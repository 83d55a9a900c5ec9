"""The network around the best leads or around one person, drawn with only the strongest ties."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from tag_core.base.wording import one_line
from tag_core.report.charts.disk import geodesic, lay_out
from tag_core.report.correspondence import most_first
from tag_core.report.findings import Findings
from tag_core.report.person import Person

RADIUS, SMALL_RADIUS = 440, 250  # in the drawing's own units, as are the sizes below
MAX_SUBJECTS = 20
MAX_NEIGHBOURS = 12
TIES_EACH = 2
_NAME_LENGTH, _LETTER_WIDTH, _HEIGHT = 20, 7.2, 46


@dataclass(frozen=True)
class Dot:
    who: Person
    kind: str  # "lead", "centre", "subject" or "neighbour"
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
    radius: int
    dots: list[Dot]
    arcs: list[Arc]


def around_leads(findings: Findings) -> Picture:
    leads = findings.leads[: findings.settings.pictured]
    nearness = findings.mail.closeness[leads].sum(axis=0)[findings.subjects]
    core = np.concatenate([leads, findings.subjects[np.argsort(-nearness, kind="stable")[:MAX_SUBJECTS]]])
    numbers = np.concatenate([core, _neighbours(findings, core)])
    return _draw(findings, numbers, dict.fromkeys(leads.tolist(), "lead"), RADIUS)


def around_person(findings: Findings, number: int, contacts: np.ndarray) -> Picture:
    return _draw(findings, np.append(number, contacts), {number: "centre"}, SMALL_RADIUS)


def _draw(findings: Findings, numbers: np.ndarray, kinds: dict[int, str], radius: int) -> Picture:
    strength = findings.mail.closeness[numbers][:, numbers].toarray().astype(float)
    weight = np.log1p(strength) / max(np.log1p(strength.max(initial=0)), 1e-9)
    lengths = np.where(_backbone(strength), 1.5 - weight / 2, 0)
    people = [findings.person(number) for number in numbers]
    names = [one_line(who.name.partition("@")[0] or who.name, _NAME_LENGTH) for who in people]
    widths = np.array([max(len(name) * _LETTER_WIDTH, 30) + 8 for name in names])
    points = _spread(lay_out(csgraph.shortest_path(lengths, directed=False)) * radius, widths, radius)
    dots = [
        Dot(who, kinds.get(who.number, "subject" if who.label == "subject" else "neighbour"), name, x, y)
        for who, name, (x, y) in zip(people, names, points.round(1).tolist(), strict=True)
    ]
    pairs = zip(*np.nonzero(np.triu(lengths)), strict=True)
    return Picture(radius, dots, [_arc(dots[i], dots[j], weight[i, j], radius) for i, j in pairs])


def _neighbours(findings: Findings, core: np.ndarray) -> np.ndarray:
    """Those in scope who take the largest shares of the mail of two or more of the pictured people."""
    ties = findings.mail.closeness[core]
    shares = (ties / np.maximum(ties.sum(axis=1), 1e-9)[:, None]).tocsr().sqrt()
    pull = shares.sum(axis=0) * np.where((ties > 0).sum(axis=0) >= 2, 1, 1e-3)
    pull[core] = pull[findings.groups["outside"]] = 0
    return most_first(pull, MAX_NEIGHBOURS)


def _backbone(strength: np.ndarray) -> np.ndarray:
    """Each person's strongest ties, and the strongest that keep the linked people connected."""
    kept = csgraph.minimum_spanning_tree(-strength).toarray() != 0
    np.put_along_axis(kept, np.argsort(-strength, axis=1, kind="stable")[:, :TIES_EACH], True, axis=1)
    return (kept | kept.T) & (strength > 0)


def _spread(points: np.ndarray, widths: np.ndarray, radius: int) -> np.ndarray:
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
        points *= np.minimum(1, 0.93 * radius / np.maximum(np.hypot(*points.T), 1e-9))[:, None]
    return points


def _arc(start: Dot, end: Dot, weight: float, radius: int) -> Arc:
    bend = radius * geodesic(np.array([start.x, start.y]) / radius, np.array([end.x, end.y]) / radius)
    curve = f"A{abs(bend):.0f} {abs(bend):.0f} 0 0 {int(bend > 0)} " if bend else "L"
    return Arc(start, end, f"M{start.x} {start.y}{curve}{end.x} {end.y}", round(0.6 + 2.6 * weight, 1))
