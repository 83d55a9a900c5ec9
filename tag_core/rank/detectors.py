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
    "nearby": Use(("default",), guided=True, reads_text=True),
    "circle": Use(("default", "provisional"), guided=True),
    "similar": Use(("default", "provisional"), guided=True, reads_text=True),
    "position": Use(("default", "provisional"), guided=True),
    "standing": Use(("default", "provisional", "unguided")),
    "busy": Use(("default", "provisional", "unguided")),
    "content": Use(("default", "unguided"), reads_text=True),
    "tag": Use(reads_text=True),
    "brokers": Use(),
    "in_degree": Use(),
    "llm": Use(),
}


def _parts(detector: str) -> tuple[str, ...]:
    return tuple(name for name, use in VIEWS.items() if detector in use.part_of)


VIEWS_OF = {"default": _parts("default"), "unguided": _parts("unguided"), **{name: (name,) for name in VIEWS}}
PROVISIONAL = _parts("provisional")  # what ranks people until the mail is embedded and the network trained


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
