"""The report as one file, which can load nothing and runs only its own script."""

import base64
import hashlib
from pathlib import Path

from markupsafe import Markup

from tag_core.base.store import replacing
from tag_core.report.background import Background
from tag_core.report.charts.distribution import distribution
from tag_core.report.contents import Contents
from tag_core.report.context import shared_values
from tag_core.report.rendering import STATIC, Commands, render


def write_page(path: Path, contents: Contents, case: Background, command: Commands) -> None:
    findings = contents.findings
    style, script = (
        "".join((STATIC / f"{name}.{kind}").read_text(encoding="utf-8") for name in ("base", "page"))
        for kind in ("css", "js")
    )
    page = render(
        "page/page.html",
        **shared_values(case, findings.mail, contents, command),
        policy=f"default-src 'none'; style-src {_allow(style)}; script-src {_allow(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        style=Markup(style),
        script=Markup(script),
        findings=findings,
        contents=contents,
        spread=distribution(findings),
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", newline="")


def _allow(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
