"""Word, Excel and PowerPoint, old and new, and OpenDocument. No macro or formula is ever run."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import office_oxide
from defusedxml.ElementTree import fromstring

from tag_core.base.workbooks import sheets_of
from tag_core.extract.extraction import Extraction, Job, Member
from tag_core.extract.formats.leftovers import deleted_and_hidden, notes_and_word_art
from tag_core.extract.schema import Problem
from tag_core.read.archives.unpack import Allowance

_EMBEDDED = re.compile(r"(?:word|xl|ppt)/embeddings/([^/]+)")
_LOCKED = re.compile(r"encrypt|password", re.IGNORECASE)
_AFTER = {"p": "\n", "h": "\n", "line-break": "\n", "tab": "\t", "s": " ", "creator": " ", "date": " "}


def office(job: Job, kind: str) -> Extraction:
    members: list[Member] = []
    more: list[str] = []
    if job.content.startswith(b"PK"):
        with _package(job) as package:
            embedded = filter(None, map(_EMBEDDED.fullmatch, package.namelist()))
            members = [Member(found[1], package.read(found[0])) for found in embedded]
            more += deleted_and_hidden(package)
    try:
        text = _shown_text(job.content, kind)
    except Exception as error:
        if _LOCKED.search(str(error)):
            return Extraction(problem=Problem.ENCRYPTED)
        raise
    if kind == "ppt":
        more += notes_and_word_art(job.content, text)
    return Extraction("\n".join([text, *more]), members)


def _shown_text(content: bytes, kind: Any) -> str:
    if kind == "xlsb":
        rows = (row for name, rows in sheets_of(content).items() for row in [[name], *rows])
        return "\n".join("\t".join(row).rstrip() for row in rows)
    return office_oxide.Document.from_bytes(content, kind).plain_text()


def open_document(job: Job, kind: str) -> Extraction:
    with _package(job) as package:
        parts = {name: package.read(name) for name in package.namelist() if name.endswith(".xml")}
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        return Extraction(problem=Problem.ENCRYPTED)
    roots = [fromstring(parts["content.xml"])]
    if "styles.xml" in parts:  # where headers and footers are kept
        roots += fromstring(parts["styles.xml"]).findall("{*}master-styles")
    return Extraction("".join(piece for root in roots for piece in _pieces(root)))


def _pieces(element: Element) -> Iterator[str]:
    tag = element.tag.rpartition("}")[2]
    if tag == "table-row":
        yield "\t".join(" ".join("".join(_pieces(cell)).split()) for cell in element).rstrip() + "\n"
    elif tag != "binary-data":
        yield " " * (tag in ("note", "annotation")) + (element.text or "")
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""
        yield _AFTER.get(tag, "")


def _package(job: Job) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(job.content))
    Allowance(job.settings.max_unpacked_mb << 20).spend(sum(part.file_size for part in package.infolist()))
    return package
