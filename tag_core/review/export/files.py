"""The numbered files of an export: each message's original, and its attachments."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tag_core.base.wording import one_line, visible
from tag_core.read.originals import Original
from tag_core.search.messages import Attachment, Message

_MAX_NAME = 40  # characters of an attachment's name, which may take four bytes each


@dataclass(frozen=True)
class Sources:
    """Where the bytes come from."""

    originals: Callable[[Mapping[str, str]], Iterable[Original]]  # by source path, with the stored hash
    attachments: Callable[[set[str]], Iterable[tuple[str, bytes]]]  # by hash


@dataclass
class Produced:
    number: str
    message: Message
    file: str = ""  # within the export
    sha256: str = ""
    problem: str = ""  # why the file is only the message's text, and not its original
    attached: dict[int, str] = field(default_factory=dict)  # the file of each attachment, by its place


def write_files(folder: Path, produced: list[Produced], sources: Sources) -> None:
    (folder / "originals").mkdir()
    _write_originals(folder, produced, sources)
    wanted: dict[str, list[tuple[Produced, int]]] = defaultdict(list)
    for item in produced:
        if not item.file:
            _keep(folder, item, ".txt", _as_text(item.message).encode(errors="replace"))
        for place, attachment in enumerate(item.message.attachments):
            wanted[attachment.sha256].append((item, place))
    for sha256, content in sources.attachments(set(wanted)) if wanted else ():
        for item, place in wanted[sha256]:
            name = f"{item.number}-{place + 1:02}-{_file_name(item.message.attachments[place])}"
            item.attached[place] = f"originals/{name}"
            (folder / item.attached[place]).write_bytes(content)


def _write_originals(folder: Path, produced: list[Produced], sources: Sources) -> None:
    """Any copy whose bytes are still as they were read will do. The first such is taken."""
    copies = {path: (item, place) for item in produced for place, path in enumerate(item.message.sources)}
    hashes = {
        path: "".join(item.message.source_hashes[place : place + 1]) for path, (item, place) in copies.items()
    }
    taken: dict[str, int] = {}
    for original in sources.originals(hashes) if hashes else ():
        item, place = copies[original.path]
        if original.data is None:
            item.problem = "" if item.file else item.problem or original.problem or "it was not found"
        elif place < taken.get(item.number, len(copies)):
            if item.file:
                (folder / item.file).unlink()
            _keep(folder, item, original.suffix or ".eml", original.data)
            item.problem, taken[item.number] = "", place


def _keep(folder: Path, item: Produced, suffix: str, data: bytes) -> None:
    item.file, item.sha256 = f"originals/{item.number}{suffix}", hashlib.sha256(data).hexdigest()
    (folder / item.file).write_bytes(data)


def _as_text(message: Message) -> str:
    fields = [("From", message.sender), *((heading, ", ".join(them)) for heading, them in message.recipients)]
    fields += [("Date", message.when), ("Subject", message.subject)]
    head = "\n".join(f"{name}: {one_line(value, len(value) + 1)}" for name, value in fields)
    return visible("\n\n".join(filter(None, [head, message.text, message.quoted]))) + "\n"


def _file_name(attachment: Attachment) -> str:
    """The sender chose the name, so only letters, digits, dots and dashes of it are kept."""
    name = re.sub(r"[^\w.-]+", "_", attachment.name).strip("._")
    return (name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 10] + name[-10:]) or "attachment"
