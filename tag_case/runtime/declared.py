"""What dvc.yaml declares that a stage reads and writes."""

import re
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from tag_case.runtime.params import load_yaml
from tag_case.runtime.workspace import STAGES


@dataclass(frozen=True)
class Declared:
    """DVC can resolve this too, but importing it would add half a second to every stage."""

    stage: str
    deps: list[Path]
    outs: list[Path]
    kept_outs: list[Path]  # those that DVC leaves in place when the stage starts
    params: dict[str, Any]  # the value of each key

    @classmethod
    def of(cls, stage: str, params: dict[str, Any]) -> "Declared":
        """Raises LookupError if `params` does not give rise to this stage."""
        step, _, key = stage.partition("@")
        entry, names = load_yaml(STAGES)["stages"][step], params
        if "foreach" in entry:
            names = {**params, "key": key, "item": _value(params, entry["foreach"].strip("${}"))[key]}
            entry = entry["do"]

        def filled(text: str) -> str:
            return re.sub(r"\$\{(.*?)\}", lambda name: _as_text(_value(names, name[1])), text)

        outs: dict[Path, dict[str, Any]] = {}
        for out in (out for kind in ("outs", "metrics", "plots") for out in entry.get(kind, [])):
            flagged = out if isinstance(out, dict) else {out: {}}
            outs |= {Path(filled(path)): flags for path, flags in flagged.items()}
        keys = entry.get("params", [])
        whole_file = any(isinstance(key, dict) for key in keys)
        return cls(
            stage,
            [Path(filled(dep)) for dep in entry.get("deps", [])],
            list(outs),
            [path for path, flags in outs.items() if flags.get("persist")],
            params if whole_file else {key: _value(params, key) for key in map(filled, keys)},
        )


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _value(tree: dict[str, Any], dotted: str) -> Any:
    def inside(section: Any, key: str) -> Any:
        return {str(name): value for name, value in section.items()}[key]

    try:
        return reduce(inside, dotted.split("."), tree)
    except AttributeError:
        raise KeyError(dotted) from None
