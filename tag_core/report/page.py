"""The report as one file, which can load nothing and runs only its own script."""

import base64
import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from tag_core.base.store import replacing
from tag_core.report.communities import Communities
from tag_core.report.distribution import distribution
from tag_core.report.dossier import Dossier
from tag_core.report.findings import Findings
from tag_core.report.picture import RADIUS, draw
from tag_core.report.rendering import TEMPLATES, Commands, render

MAX_LISTED = 200  # rows of the page's other lists


@dataclass(frozen=True)
class Background:
    """What the page says of the case as a whole, as the earlier steps recorded it."""

    name: str
    synthetic: bool
    detector: str
    intake: dict[str, Any]
    scope: dict[str, Any]
    labels: dict[str, Any]
    guarantee: dict[str, Any]
    cut_share: float | None  # of the embedded texts, those that ran past the token limit


def write_page(
    path: Path, findings: Findings, leads: list[Dossier], background: Background, command: Commands
) -> None:
    style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    page = render(
        "page.html",
        policy=f"default-src 'none'; style-src {_allow(style)}; script-src {_allow(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        style=Markup(style),
        script=Markup(script),
        case=background,
        command=command,
        settings=findings.settings,
        everyone=len(findings.network),
        mail=findings.network.mail.num_rows,
        verdicts=Counter(findings.people["verdict"].take(findings.unlabelled).to_pylist()),
        leads=leads,
        known=len(findings.subjects),
        subjects=[findings.person(number) for number in findings.subjects[:MAX_LISTED]],
        listed=MAX_LISTED,
        brokers=Communities(findings).top_brokers(),
        spread=distribution(findings),
        picture=draw(findings),
        radius=RADIUS,
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", newline="")


def _allow(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
