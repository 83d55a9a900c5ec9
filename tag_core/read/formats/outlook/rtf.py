"""The text of RTF, in which Outlook also stores bodies that were written in HTML."""

import re

from striprtf.striprtf import rtf_to_text

from tag_core.base.decoding import codec_for

_CODE_PAGE = re.compile(rb"\\ansicpg(\d{3,5})")


def rtf_text(data: bytes) -> str:
    page = _CODE_PAGE.search(data, 0, 1000)
    codec = (page and codec_for(int(page[1]))) or "cp1252"
    # Without \ansicpg the library takes `codec`, and cannot stumble over a page that Python lacks.
    text = rtf_to_text(_CODE_PAGE.sub(b"", data).decode(codec, "replace"), codec, "replace")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip("\0")  # joins \u pairs
