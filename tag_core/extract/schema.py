"""What is kept of each distinct file."""

from enum import StrEnum

import pyarrow as pa

from tag_core.read.schema import ATTACHMENT

DOCUMENTS_FILE = "documents.parquet"

DOCUMENTS = pa.schema(
    [
        ("sha256", pa.string()),  # the rows are in this order
        ("kind", pa.string()),  # found from the content, whatever the name says
        ("text", pa.string()),
        ("problem", pa.string()),  # null, or why some or all of the text is missing
        ("detail", pa.string()),  # more about the problem
        ("members", pa.list_(ATTACHMENT)),  # the files inside it, each of which has a row too
    ]
)


class Problem(StrEnum):
    EMPTY = "holds no text"
    UNKNOWN = "not in a format that TAG reads"
    ENCRYPTED = "encrypted"
    DAMAGED = "damaged"
    NEEDS_OCR = "a scan or image, which is read only with extract.ocr"
    PARTLY_SCANNED = "some pages are scans, which are read only with extract.ocr"
    PARTLY_UNPACKED = "some of the files inside it could not be unpacked"
    TOO_LARGE = "larger than extract.max_file_mb"
    UNPACKS_TOO_FAR = "unpacks to more than extract.max_file_mb or extract.max_unpacked_mb"
    TOO_MANY_FILES = "holds too many files"
    TOO_DEEP = "nested deeper than extract.max_depth"
    TOO_MANY_PAGES = "read only as far as extract.max_pages"
    TOO_LONG = "read only as far as extract.max_characters"
    TOO_SLOW = "took longer than extract.max_seconds"
    OUT_OF_MEMORY = "needed more than extract.max_memory_mb"
    CRASHED = "crashed its extractor"
