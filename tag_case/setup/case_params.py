"""Editing a case's params.yaml in memory, with its comments kept."""

import io
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.emitter import RoundTripEmitter, ScalarAnalysis

from tag_case.runtime.params import load_params, validated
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
        self.notices: list[str] = []
        self._tree = defaults = self._yaml.load(PIPELINE / PARAMS)
        for key in _LISTS:
            defaults[key] = {}
        if (case / PARAMS).exists():
            own = load_params(case / PARAMS)
            if not isinstance(own, dict) or not {"format", "datasets"} <= own.keys():
                raise TagError(f"{case} has a {PARAMS} that is not TAG's: choose another folder")
            self._tree = self._yaml.load(case / PARAMS)
            _fill(self._tree, defaults)
        else:
            files = {"labels": LABELS, "decisions": DECISIONS, "merges": MERGES}
            scope: dict[str, Any] = {"domains": [], "two_way": False, "since": None, "until": None}
            defaults["datasets"][DATASET] = {**files, "synthetic": False, "scope": scope}

    def add_sources(self, places: list[str]) -> None:
        """New sources join the old ones, and replace those that are not on this machine."""
        sources = self._tree["sources"]
        for name, source in list(sources.items()):
            if name not in self._tree["downloads"] and not (self._case / source["path"]).exists():
                if places:
                    del sources[name]
                fate = "it is replaced" if places else "give its place with --source"
                self.notices.append(f"The source {source['path']} is not on this machine: {fate}.")
        for place in places:
            if re.match(r"[a-z][a-z0-9+.-]*://", place, re.IGNORECASE):
                self._add_url(place)
            else:
                self._add_path(place)
        if not sources:
            raise TagError("a new case needs mail: give --source PATH_OR_URL")

    def narrow(self, scope: dict[str, Any]) -> None:
        for key, value in scope.items():
            self._put(["datasets", DATASET, "scope", key], value)

    def assign(self, assignment: str) -> str:
        """Returns the key."""
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not key or not equals:
            raise TagError(f"--set takes KEY=VALUE, not {assignment!r}")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            value = text
        if key == "embed.model" and text and Path(text).expanduser().is_dir():
            value = self._stored(Path(text).expanduser().resolve())
        self._put(key.split("."), value)
        return key

    def checked(self) -> Params:
        return validated(Params, yaml.safe_load(self.text()))

    def text(self) -> str:
        self._yaml.dump(self._tree, text := io.StringIO())
        return text.getvalue()

    def _put(self, keys: list[str], value: object) -> None:
        section = self._tree
        for key in keys[:-1]:
            section = section.setdefault(key, {})
            if not isinstance(section, dict):
                raise TagError(f"unknown parameter {'.'.join(keys)}")
        section[keys[-1]] = value

    def _add_path(self, place: str) -> None:
        path = Path(place).expanduser().resolve()
        if not place or not path.exists():
            raise TagError(f"the source {place} does not exist")
        if self._case.is_relative_to(path):
            raise TagError(f"the case would lie inside its source {place}: put it elsewhere")
        if all((self._case / source["path"]).resolve() != path for source in self._tree["sources"].values()):
            self._tree["sources"][self._new_name(path.name)] = {
                "dataset": DATASET,
                "path": self._stored(path),
            }

    def _add_url(self, place: str) -> None:
        url, _, checksum = place.partition("#")
        if checksum and not checksum.startswith("sha256="):
            raise TagError(f"write the checksum of {url} as #sha256=HASH")
        file = (
            re.sub(r"[^\w.-]", "_", unquote(urlsplit(url).path).rpartition("/")[2]).strip(".") or "download"
        )
        downloads = self._tree["downloads"]
        name = next((name for name in downloads if downloads[name]["url"] == url), self._new_name(file))
        sha256 = checksum.removeprefix("sha256=") if checksum else downloads.get(name, {}).get("sha256")
        downloads[name] = {"url": url, "sha256": sha256, "file": file}
        self._tree["sources"][name] = {"dataset": DATASET, "path": f"data/downloads/{name}/{file}"}

    def _stored(self, path: Path) -> str:
        """Relative if it moves with the case."""
        return f"./{path.relative_to(self._case)}" if path.is_relative_to(self._case) else str(path)

    def _new_name(self, file: str) -> str:
        """A name that is safe in a command, and that YAML reads as text."""
        stem = re.sub(r"[^a-z0-9]+", "-", file.lower().partition(".")[0]).strip("-")[:40]
        if not stem[:1].isalpha() or yaml.safe_load(stem) != stem:
            stem = f"source-{stem}".rstrip("-")
        taken = self._tree["sources"]
        return next(
            name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if name not in taken
        )


def _fill(own: dict[str, Any], defaults: dict[str, Any]) -> None:
    for key, default in defaults.items():
        if key not in own:
            own[key] = default
        elif isinstance(default, dict) and isinstance(own[key], dict):
            _fill(own[key], default)
