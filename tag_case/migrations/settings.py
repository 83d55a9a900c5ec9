"""Migrations of params.yaml. Keys that are merely new need none, since they get their defaults."""

from typing import Any

from tag_case.runtime.params import validated
from tag_core.base.errors import TagError


def _to_format_2(settings: dict[str, Any]) -> None:
    if settings.get("detector") == "tag_guided":
        settings["detector"] = "nearby"


_STEPS = {2: _to_format_2}


def migrate_settings(settings: dict[str, Any], current: int) -> bool:
    """Returns whether they were of an older format."""
    own = settings["format"] = validated(int, settings["format"], "format")
    if own not in range(1, current + 1):
        raise TagError(f"this case has format {own}, and this TAG knows 1 to {current}: install a newer TAG")
    for version in range(own + 1, current + 1):
        _STEPS[version](settings)
        settings["format"] = version
    return own < current
