"""The work that one worker does: some files in, their rows and the files inside them out."""

import hashlib
import mimetypes
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tag_core.base.errors import TagError
from tag_core.extract.extraction import Extraction
from tag_core.extract.extractor import extract_safely, without_controls
from tag_core.extract.formats.scans import tesseract_version
from tag_core.extract.schema import Problem
from tag_core.extract.settings import ExtractSettings

_LIBRARIES = ("chardetng-py", "lxml", "office-oxide", "pypdfium2", "python-calamine", "striprtf")
_CODE = ("base", "read", "extract")  # the folders on which the stage depends
_RESULT_BYTES = 64 << 20  # past this, the rest of a shard is handed back
_TYPES = mimetypes.MimeTypes()  # Python's own table, which is the same on every machine

Row = dict[str, Any]  # of DOCUMENTS


@dataclass(frozen=True)
class Waiting:
    """A file that is still to be opened."""

    sha256: str
    content: bytes
    attachment: str  # the SHA-256 of the attachment that it is, or lies in
    depth: int = 0  # the number of files around it


@dataclass(frozen=True)
class Opened:
    row: Row
    attachment: str
    members: list[Waiting]


@cache
def extractor_version(settings: ExtractSettings) -> str:
    """All that a file's text depends on, apart from its bytes."""
    root, code = Path(__file__).parents[1], hashlib.sha256(settings.model_dump_json().encode())
    for part in _CODE:
        for file in sorted((root / part).rglob("[!.]*.py")):
            code.update(file.read_bytes())
    parts = [
        f"code and settings {code.hexdigest()[:12]}",
        *(f"{name} {version(name)}" for name in _LIBRARIES),
    ]
    return ", ".join(parts + ([tesseract_version(settings)] if settings.ocr else []))


def open_shard(settings: ExtractSettings, expected: str, shard: list[Waiting]) -> list[Opened | Waiting]:
    if (own := extractor_version(settings)) != expected:
        raise TagError(f"it extracts with {own}, and the case with {expected}: install the same on both")
    results: list[Opened | Waiting] = []
    size = 0
    for file in shard:
        if size > _RESULT_BYTES:
            results.append(file)
            continue
        found = extract_safely(file.content, settings)
        if found.members and file.depth == settings.max_depth:
            found = replace(found, members=[], problem=Problem.TOO_DEEP, detail="")
        size += len(found.text) + sum(len(member.content) for member in found.members)
        results.append(opened(file, found))
    return results


def opened(file: Waiting, found: Extraction) -> Opened:
    members, listed = [], []
    for member in found.members:
        sha256, name = hashlib.sha256(member.content).hexdigest(), without_controls(member.name)
        members.append(Waiting(sha256, member.content, file.attachment, file.depth + 1))
        declared = (
            without_controls(member.type) or _TYPES.guess_type(f"./{name}")[0] or "application/octet-stream"
        )
        listed.append({"name": name, "type": declared, "size": len(member.content), "sha256": sha256})
    row = {
        "sha256": file.sha256,
        "kind": found.kind,
        "text": found.text,
        "problem": found.problem and found.problem.value,
        "detail": found.detail,
        "members": listed,
    }
    return Opened(row, file.attachment, members)
