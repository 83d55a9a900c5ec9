"""What a report was made from, so that it can be checked and made again."""

import hashlib
import platform
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

_PACKAGES = ["tag-leads", "dvc", "numpy", "scipy", "pyarrow", "numba", "scikit-learn", "pymetis"]
_PACKAGES += [
    "torch",
    "torch-geometric",
    "transformers",
    "tokenizers",
    "sentence-transformers",
    "jinja2",
    "tantivy",
]


def manifest(
    sources: list[dict[str, Any]], files: Mapping[str, Path], parameters: object, encoder: str | None
) -> dict[str, Any]:
    """It holds no time and no folder, so equal inputs give an equal manifest on any machine."""
    return {
        "sources": [{"name": source["name"], "sha256": source["sha256"]} for source in sources],
        "files": {role: {"name": path.name, "sha256": _sha256(path)} for role, path in files.items()},
        "encoder_fingerprint": encoder,
        "parameters": parameters,
        "versions": {"python": platform.python_version(), **{name: _version(name) for name in _PACKAGES}},
    }


def _sha256(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
