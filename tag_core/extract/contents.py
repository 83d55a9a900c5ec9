"""The bytes of attachments, and of the files inside them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tag_core.base.errors import DamagedFile
from tag_core.base.store import open_table, read_table
from tag_core.extract.extractor import extract_safely
from tag_core.extract.schema import DOCUMENTS_FILE
from tag_core.extract.settings import ExtractSettings
from tag_core.read.schema import FILES_FILE


def attached_files(sources: Iterable[Path], wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """The SHA-256 and bytes of the wanted attachments, from folders that `read` filled."""
    for source in sources:
        with open_table(source / FILES_FILE) as file:
            for group in range(file.num_row_groups):
                hashes = file.read_row_group(group, ["sha256"])["sha256"].to_pylist()
                if rows := [row for row, sha256 in enumerate(hashes) if wanted(sha256)]:
                    contents = file.read_row_group(group, ["content"])["content"]
                    yield from ((hashes[row], contents[row].as_py()) for row in rows)


def file_contents(
    dataset: Path, hashes: Iterable[str], settings: ExtractSettings | None = None
) -> Iterator[tuple[str, bytes]]:
    """The SHA-256 and bytes of each of these files that the dataset holds, checked against the hash.

    A file inside an archive or an attached mail is unpacked again, within the limits of `settings`.
    """
    missing = set(hashes)
    yield from _attached(dataset, missing)
    if not missing or not (dataset / DOCUMENTS_FILE).exists():
        return
    settings = (settings or ExtractSettings()).model_copy(update={"ocr": False})
    around = _around(dataset, missing)

    def inside(content: bytes) -> Iterator[tuple[str, bytes]]:
        for member in extract_safely(content, settings).members if missing else ():
            if (sha256 := hashlib.sha256(member.content).hexdigest()) in missing:
                missing.remove(sha256)
                yield sha256, member.content
            if sha256 in around:
                around.remove(sha256)
                yield from inside(member.content)

    for _, content in _attached(dataset, around):
        yield from inside(content)


def _attached(dataset: Path, missing: set[str]) -> Iterator[tuple[str, bytes]]:
    """What is found is taken out of `missing`."""
    for stored in sorted(dataset.glob(f"sources/*/{FILES_FILE}")):
        for sha256, content in attached_files([stored.parent], missing.__contains__) if missing else ():
            if hashlib.sha256(content).hexdigest() != sha256:
                raise DamagedFile(stored, f"the attachment {sha256} does not match its hash")
            missing.discard(sha256)
            yield sha256, content


def _around(dataset: Path, hashes: set[str]) -> set[str]:
    """The files that hold any of these, at any depth."""
    rows = read_table(dataset / DOCUMENTS_FILE, ["sha256", "members"])
    members = rows["members"].combine_chunks()
    holders = rows["sha256"].take(members.value_parent_indices()).to_pylist()
    pairs = list(zip(holders, members.flatten().field("sha256").to_pylist(), strict=True))
    around: set[str] = set()
    while hashes := {holder for holder, member in pairs if member in hashes} - around:
        around |= hashes
    return around
