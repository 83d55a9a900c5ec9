"""The list of views, and the values of the `detector` parameter that combine them.

To add a view, write `views/<name>.py` and add its line to VIEWS. The stages that embed and train import
only this file of the ranking, so that editing a view repeats neither.
"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator


@dataclass(frozen=True)
class Use:
    part_of: tuple[str, ...] = ()  # the detectors that combine this view with others
    guided: bool = False  # whether it needs guides
    reads_text: bool = False  # whether the mail must be embedded for it


VIEWS = {
    "tag": Use(("default", "unguided"), reads_text=True),
    "standing": Use(("default", "unguided")),
    "content": Use(("default", "unguided"), reads_text=True),
    "similar": Use(("default",), guided=True, reads_text=True),
    "circle": Use(("default",), guided=True),
    "position": Use(("default",), guided=True),
    "tag_guided": Use(guided=True, reads_text=True),
    "brokers": Use(),
    "in_degree": Use(),
    "llm": Use(),
}

VIEWS_OF: dict[str, tuple[str, ...]] = {
    **{
        name: tuple(view for view in VIEWS if name in VIEWS[view].part_of) for name in ("default", "unguided")
    },
    **{view: (view,) for view in VIEWS},
}


def _listed(name: str) -> str:
    if name not in VIEWS_OF:
        raise ValueError(f"it must be one of {', '.join(VIEWS_OF)}")
    return name


DetectorName = Annotated[str, AfterValidator(_listed)]


def is_guided(detector: DetectorName) -> bool:
    """Whether known subjects change the detector's ranking."""
    return any(VIEWS[view].guided for view in VIEWS_OF[detector])


def reads_text(detector: DetectorName) -> bool:
    """Whether the detector needs the mail embedded."""
    return any(VIEWS[view].reads_text for view in VIEWS_OF[detector])
