"""Typed access to params.yaml."""

from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import yaml
from typing_extensions import TypeForm

from tag_case.runtime.workspace import PARAMS, Dataset
from tag_core.base.errors import TagError
from tag_core.base.store import FORMAT_VERSION

T = TypeVar("T")
_pinned: dict[Path, Any] = {}


@lru_cache(4)
def _parsed(content: bytes) -> Any:
    """Recording one label asks for twenty parameters, and the workspace must answer at once."""
    return yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def load_yaml(path: Path) -> Any:
    try:
        return deepcopy(_parsed(path.read_bytes()))
    except FileNotFoundError:
        raise TagError(f"no {path} here: run this in a case folder, which `tag init` makes") from None
    except (yaml.YAMLError, ValueError) as error:
        raise TagError(f"{path} is not valid YAML: {error}") from None


def load_params(path: Path = PARAMS) -> Any:
    return _pinned[path] if path in _pinned else load_yaml(path)


def pin_params() -> Any:
    """From now on this process sees params.yaml as it is now, so that no stage mixes two versions of it."""
    return _pinned.setdefault(PARAMS, load_yaml(PARAMS))


def validated(kind: TypeForm[T], value: object, *keys: str) -> T:
    """`value` as a `kind`. An error names the key at fault, of which `keys` is the start."""
    if type(value) is kind:  # so `tag search` does without pydantic, which is a sixth of its start
        return cast(T, value)
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join([*keys, *map(str, fault["loc"])]) or "file"
        if fault["type"] == "extra_forbidden":
            raise TagError(f"unknown parameter {key}") from None
        if fault["type"] == "missing":
            raise TagError(f"missing parameter {key}") from None
        may_hold_secret = isinstance(fault["input"], dict) or key.endswith("url")
        found = "" if may_hold_secret else f" ({fault['input']!r})"
        raise TagError(f"bad parameter {key}{found}: {fault['msg'].removeprefix('Value error, ')}") from None


def param(kind: TypeForm[T], *keys: str) -> T:
    """The value or section of params.yaml under `keys`, as in `param(Scope, "datasets", name, "scope")`."""
    value = load_params()
    for key in keys:
        if not isinstance(value, dict) or key not in value:
            raise TagError(f"missing parameter {'.'.join(keys)}")
        value = value[key]
    return validated(kind, value, *keys)


def read_mail_folders(dataset: Dataset) -> dict[str, Path]:
    """For each source of the dataset, in the order of params.yaml, the folder of what was read from it."""
    listed = param(dict[str, dict[str, str]], "sources")
    return {
        name: dataset.source(name) for name, source in listed.items() if source["dataset"] == dataset.name
    }


def require_current_format() -> None:
    if (own := param(int, "format")) < FORMAT_VERSION:
        raise TagError("an older TAG made this case: upgrade it with `tag init .`, then run `dvc repro`")
    if own > FORMAT_VERSION:
        raise TagError(f"a newer TAG made this case (format {own}): install that version")
