"""The values of the `detector` parameter, and the views that each one combines."""

from typing import Literal, get_args

DetectorName = Literal[
    "default",
    "unguided",
    "tag",
    "standing",
    "content",
    "similar",
    "circle",
    "position",
    "tag_guided",
    "brokers",
    "in_degree",
    "llm",
]

VIEWS_OF: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in get_args(DetectorName)},
    "default": ("tag", "standing", "content", "similar", "circle", "position"),
    "unguided": ("tag", "standing", "content"),
}


def reads_text(detector: DetectorName) -> bool:
    """Whether the detector needs the mail embedded."""
    return bool({"tag", "tag_guided", "content", "similar"}.intersection(VIEWS_OF[detector]))
