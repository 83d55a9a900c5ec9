"""Typed access to params.yaml."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypeForm

from tag_case.runtime.workspace import PARAMS
from tag_core.base.errors import TagError

T = TypeVar("T")


def load_params(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except FileNotFoundError:
        raise TagError(f"no {path} here: run this in a case folder, which `tag init` makes") from None
    except (yaml.YAMLError, ValueError) as error:
        raise TagError(f"{path} is not valid YAML: {error}") from None


def validated(kind: TypeForm[T], value: object, *keys: str) -> T:
    """`value` as a `kind`. An error names the key at fault, of which `keys` is the start."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join([*keys, *map(str, fault["loc"])]) or "file"
        if fault["type"] == "extra_forbidden":
            raise TagError(f"unknown parameter {key}") from None
        if fault["type"] == "missing":
            raise TagError(f"missing parameter {key}") from None
        found = "" if isinstance(fault["input"], dict) else f" ({fault['input']!r})"
        raise TagError(f"bad parameter {key}{found}: {fault['msg'].removeprefix('Value error, ')}") from None


def param(kind: TypeForm[T], *keys: str) -> T:
    """The value or section of params.yaml under `keys`, as in `param(Scope, "datasets", name, "scope")`."""
    value = load_params(PARAMS)
    for key in keys:
        if not isinstance(value, dict) or key not in value:
            raise TagError(f"missing parameter {'.'.join(keys)}")
        value = value[key]
    return validated(kind, value, *keys)
