"""Plain text, HTML and RTF."""

import re

from tag_core.base.decoding import decode
from tag_core.extract.extraction import Extraction, Job
from tag_core.read.formats.mime.html_text import decode_html, html_to_text
from tag_core.read.formats.outlook.rtf import rtf_text

_PICTURE = re.compile(
    rb"(?<![\\\w'])[0-9a-fA-F]{32}[0-9a-fA-F\r\n]{400,}+"
)  # which the parser would crawl through


def plain(job: Job, kind: str) -> Extraction:
    return Extraction(decode(job.content))


def html(job: Job, kind: str) -> Extraction:
    return Extraction(html_to_text(decode_html(job.content)))


def rtf(job: Job, kind: str) -> Extraction:
    return Extraction(rtf_text(_PICTURE.sub(b"", job.content)))
