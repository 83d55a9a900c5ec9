"""The templates. Every value that goes into one is made visible, and in a page it is escaped too."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from tag_core.base.wording import counted, one_line, some, tidy_body, visible

TEMPLATES, STATIC = (Path(__file__).with_name(name) for name in ("templates", "static"))


@dataclass(frozen=True)
class Commands:
    """Commands for the reader to paste, in which a name from the mail stays one argument."""

    dataset: str | None = None  # where there are several

    def __call__(self, verb: str, *arguments: str, **options: str | list[str]) -> str:
        words = ["--dataset", self.dataset] if self.dataset else []
        for option, values in options.items():
            for value in [values] if isinstance(values, str) else values:
                words += [f"--{option}={value}"] if value.startswith("-") else [f"--{option}", value]
        dashed = any(argument.startswith("-") for argument in arguments)
        words = [*words, "--", *arguments] if dashed else [*arguments, *words]
        return shlex.join(["tag", verb, *(one_line(word, 1000) for word in words)])


def render(template: str, **values: object) -> str:
    return environment().get_template(template).render(values)


def show(text: str) -> None:
    """Print, with a question mark for each letter that the terminal's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


@cache
def environment(*more_templates: Path) -> Environment:
    made = Environment(
        loader=FileSystemLoader([*more_templates, TEMPLATES]),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update(counted=counted, line=one_line, some=some, tidy_body=tidy_body, percent=_percent)
    made.filters.update(
        n="{:,}".format, figure="{:.3f}".format, highlighted=_highlighted, from_near=_from_near
    )
    made.filters.update(with_commands=_with_commands)
    return made


def _finalize(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _highlighted(text: str, spans: Iterable[tuple[int, int]]) -> Markup:
    """The spans are in order, and do not overlap."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [escape(visible(text[done:start])), Markup("<mark>%s</mark>") % visible(text[start:end])]
        done = end
    return Markup().join([*pieces, visible(text[done:])])


def _with_commands(sentence: str) -> Markup:
    """What a terminal message sets between backticks is shown as code."""
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(visible(sentence)))))


def _from_near(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """From a word or two before the first span, so that a narrow line still shows it."""
    space = text.find(" ", spans[0][0] - 16, spans[0][0]) if spans and spans[0][0] > 20 else -1
    return text if space < 0 else f"…{text[space + 1 :]}"


def _percent(share: float) -> str:
    """Rounded down, so that only everyone is 100%."""
    return f"{int(share * 1000 + 1e-6) / 10:g}%"
