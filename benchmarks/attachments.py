"""How much of a real set of attachments is listed and read, and how quickly hostile files are refused.

python -m benchmarks.attachments [FOLDER] [--ocr]

FOLDER holds `mail.tar.xz`, and `attachments.csv` with the `eml`, `name` and `sha1` of each attachment.
"""

import argparse
import csv
import gzip
import hashlib
import io
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import pyarrow as pa
import pypdfium2

from tag_core.base.store import read_table, write_table
from tag_core.extract.contents import attached_files
from tag_core.extract.extract_files import extract_files
from tag_core.extract.settings import ExtractSettings
from tag_core.parse.settings import ParseSettings
from tag_core.read.read_source import read_source
from tag_core.read.schema import COPIES_FILE, FILES, FILES_FILE

OFFICE = (".doc", ".xls", ".ppt", ".pps", ".docx", ".xlsx", ".pptx", ".pdf")


@contextmanager
def cpu_time(what: str) -> Iterator[None]:
    def spent() -> float:
        return sum(sum(one.cpu_times()[:4]) for one in [psutil.Process(), *psutil.Process().children()])

    start = spent()
    yield
    print(f"{what}: {spent() - start:.2f} CPU s", flush=True)


def real(folder: Path, scratch: Path, settings: ExtractSettings) -> None:
    output = scratch / "documents.parquet"
    with cpu_time("read"):
        read_source(folder / "mail.tar.xz", scratch, ParseSettings(), 1)
    with cpu_time("extract"):
        summary = extract_files([scratch], output, settings, None, 1)
    with cpu_time("extract again, with nothing new"):
        extract_files([scratch], scratch / "again.parquet", settings, output, 1)
    sha1 = {sha256: hashlib.sha1(content).hexdigest() for sha256, content in attached_files([scratch], bool)}
    copies = read_table(scratch / COPIES_FILE, ["path", "attachments"]).to_pylist()
    listed = [(Path(copy["path"]).name, file) for copy in copies for file in copy["attachments"]]
    with (folder / "attachments.csv").open(encoding="utf-8") as table:
        expected = Counter((row["eml"], row["name"], row["sha1"]) for row in csv.DictReader(table))
    found = Counter((mail, file["name"], sha1[file["sha256"]]) for mail, file in listed)
    print(f"{(found & expected).total():,} of {expected.total():,} listed with the right name and bytes")
    documents = {row["sha256"]: row for row in read_table(output).to_pylist()}
    office = [documents[file["sha256"]] for _, file in listed if file["name"].lower().endswith(OFFICE)]
    print(f"{sum(bool(row['text']) for row in office):,} of {len(office):,} Office and PDF files gave text")
    print(f"{sum(row['kind'] == 'text' for row in office)} of those are plain text under such a name")
    print(f"{sum(len(row['text'].split()) for row in documents.values()):,} words; {summary}")


def zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def hostile_files() -> Iterator[tuple[str, bytes]]:
    yield "a file of 257 MB", bytes(257 << 20)
    yield "gzip of 10 GB of zeros", gzip.compress(bytes(16 << 20)) * 640
    yield "zip of 300 MB of zeros", zipped({"a": bytes(300 << 20)})
    part = gzip.compress(bytes(10 << 20)) * 20
    yield (
        "zip of 1,000 gzips of 200 MB",
        zipped({str(n): part + gzip.compress(b"%d" % n) for n in range(1000)}),
    )
    yield "zip of 100,000 empty files", zipped(dict.fromkeys(map(str, range(100_000)), b""))
    nested = b"deep"
    for _ in range(100):
        nested = zipped({"a": nested})
    yield "100 zips within each other", nested
    yield (
        "OpenDocument of 100 million elements",
        zipped({"mimetype": b"", "content.xml": b"<a>" + b"<p/>" * 10**8}),
    )
    document = pypdfium2.PdfDocument.new()
    for _ in range(20_000):
        document.new_page(9, 9).close()
    document.save(saved := io.BytesIO())
    yield "PDF of 20,000 pages", saved.getvalue()


def hostile(scratch: Path) -> None:
    for what, content in hostile_files():
        row = {"sha256": hashlib.sha256(content).hexdigest(), "name": "", "type": "", "content": content}
        write_table(scratch / FILES_FILE, pa.Table.from_pylist([row], FILES))
        with cpu_time(what):
            summary = extract_files([scratch], scratch / "documents.parquet", ExtractSettings(), None, 1)
        print(f"  {dict(summary.problems)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, the hostile files are tried")
    parser.add_argument("--ocr", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.folder:
            real(options.folder, Path(scratch), ExtractSettings(ocr=options.ocr))
        else:
            hostile(Path(scratch))


if __name__ == "__main__":
    main()
