"""Editing a case's params.yaml in memory, with its comments kept."""

import io
import re
from pathlib import Path
from typing import Any

import yaml
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.emitter import RoundTripEmitter, ScalarAnalysis

from tag_case.migrations.settings import migrate_settings
from tag_case.runtime.params import load_yaml, validated
from tag_case.runtime.workspace import DECISIONS, LABELS, MERGES, PARAMS, PIPELINE
from tag_case.setup.schema import Params
from tag_core.base.errors import TagError

DATASET = "case"
# The user's own entries, which have no defaults.
_LISTS = ("datasets", "sources", "downloads", "samples", "studies")


class _Quoting(RoundTripEmitter):
    """Inside { } or [ ], the C parser that DVC uses takes a value with : or ? only in quotes."""

    def analyze_scalar(self, scalar: str) -> ScalarAnalysis:
        analysis = super().analyze_scalar(scalar)
        analysis.allow_flow_plain &= ":" not in scalar and "?" not in scalar
        return analysis


class CaseParams:
    """The case's own values where it has any, and this version's defaults for the rest."""

    def __init__(self, case: Path) -> None:
        self._case, self._yaml = case, YAML()
        self._yaml.width, self._yaml.Emitter = 4096, _Quoting
        self.tree = defaults = self._yaml.load(PIPELINE / PARAMS)
        self.is_upgraded = False
        for key in _LISTS:
            defaults[key] = {}
        if (case / PARAMS).exists():
            own = load_yaml(case / PARAMS)
            if not isinstance(own, dict) or not {"format", "datasets"} <= own.keys():
                raise TagError(f"{case} has a {PARAMS} that is not TAG's: choose another folder")
            try:
                self.tree = self._yaml.load(case / PARAMS)
            except YAMLError as error:  # such as a key that stands twice
                raise TagError(
                    f"{case / PARAMS} is not valid YAML: {getattr(error, 'problem', error)}"
                ) from None
            self.is_upgraded = migrate_settings(self.tree, defaults["format"])
            _fill(self.tree, defaults)
            for key in _LISTS:  # its last entry was deleted by hand
                self.tree[key] = self.tree[key] or {}
        else:
            files = {"labels": LABELS, "decisions": DECISIONS, "merges": MERGES}
            scope: dict[str, Any] = {"domains": [], "two_way": False, "since": None, "until": None}
            defaults["datasets"][DATASET] = {**files, "synthetic": False, "scope": scope}

    def narrow(self, scope: dict[str, Any]) -> None:
        for key, value in scope.items():
            self._put(["datasets", DATASET, "scope", key], value)

    def assign(self, assignment: str) -> set[str]:
        """Returns each key that was given a value, with those inside a section."""
        key, equals, text = assignment.partition("=")
        if not (key := key.strip()) or not equals:
            raise TagError(f"--set takes KEY=VALUE, not {assignment!r}")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            value = text.strip()
        if key.endswith("prompt") and value is not None and not text.lstrip().startswith(("'", '"')):
            value = text  # such as "passage: ", whose colon and space are part of it
        if key == "embed.model" and text.strip() and (folder := Path(text.strip()).expanduser()).is_dir():
            value = stored_path(self._case, folder.resolve())
        self._put(key.split("."), value)
        return {key, *(f"{key}.{inner}" for inner in (value if isinstance(value, dict) else ()))}

    def checked(self) -> Params:
        return validated(Params, yaml.safe_load(self.text()))

    def text(self) -> str:
        self._yaml.dump(self.tree, text := io.StringIO())
        return text.getvalue()

    def _put(self, keys: list[str], value: object) -> None:
        section = self.tree
        for key in keys[:-1]:
            section = section.setdefault(key, {})
            if not isinstance(section, dict):
                raise TagError(f"unknown parameter {'.'.join(keys)}")
        section[keys[-1]] = value


def stored_path(case: Path, path: Path) -> str:
    """Relative if it moves with the case."""
    stored = f"./{path.relative_to(case)}" if path.is_relative_to(case) else str(path)
    if re.search("[\ud800-\udfff]", stored):
        raise TagError(f"{PARAMS} cannot hold the path {path}, which is not UTF-8: rename it")
    return stored


def _fill(own: dict[str, Any], defaults: dict[str, Any]) -> None:
    for key, default in defaults.items():
        if key not in own:
            own[key] = default
        elif isinstance(default, dict) and isinstance(own[key], dict):
            _fill(own[key], default)
