"""The text of an HTML body, with quoted parts marked by `>` as in plain mail."""

import re
from collections.abc import Mapping

from lxml import etree

from tag_core.base.decoding import codec_for, decode

_HIDDEN = frozenset(["style", "script", "title", "xml", "template"])
_LINES = frozenset(["div", "tr", "li", "dt", "dd", "ul", "ol", "center", "address", "section", "article"])
_PARAGRAPHS = frozenset(["p", "table", "hr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"])
_BREAKS = _LINES | _PARAGRAPHS | {"td", "th"}
_CITATION = re.compile(r"cite|quote", re.IGNORECASE)
_QUOTE_CLASS = re.compile(r"\b(?:yahoo_quoted|protonmail_quote|zmail_extra)\b")
_ATTRIBUTION = re.compile(r"(?:@|\d:\d\d|wrote).{0,200}[:\uff1a]$")
_DECLARED = re.compile(rb"<meta[^<>]{0,200}?charset\s*+=\s*+[\"']?([\w.:-]++)", re.IGNORECASE)
_FALLBACK = re.compile(r"<(/?)(?i:iframe|noframes|noembed)")  # mail programs show what is inside these
_PIECE = 1 << 16
_MOST_OPEN = 2000  # elements; the parser's time grows with their square, so past this it starts afresh


def decode_html(data: bytes, charset: str | int | None = None) -> str:
    """HTML in the charset that its mail declares, or else in the one that it declares itself."""
    if not codec_for(charset) and (declared := _DECLARED.search(data, 0, 8192)):
        charset = "" if declared[1].lower().startswith((b"utf-16", b"unicode")) else declared[1].decode()
    return decode(data, charset)


def html_to_text(html: str) -> str:
    writer, data = _Writer(), _FALLBACK.sub(r"<\1div", html.replace("\0", "")).encode("utf-8", "replace")
    start = 0
    while start < len(data):
        parser = etree.HTMLParser(target=writer, encoding="utf-8", huge_tree=True, no_network=True)
        while start < len(data) and len(writer.open) < _MOST_OPEN:
            end = tag if (tag := data.find(b"<", start + _PIECE)) >= 0 else len(data)
            parser.feed(data[start:end])
            start = end
        parser.close()
    return "\n".join(writer.lines).strip()


class _Writer:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.open: list[tuple[bool, bool, bool]] = []  # the three states outside each open element
        self._words: list[str] = []
        self._hidden = self._preformatted = self._quoted = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _BREAKS:
            self._break(tag)
        self.open.append((self._hidden, self._preformatted, self._quoted))
        if tag in _HIDDEN or tag == "body":
            self._hidden = tag != "body"
        elif tag == "br":
            self._end_line(always=True)
        elif tag == "pre":
            self._preformatted = True
        elif tag == "blockquote":  # it may only indent, so it takes a sign that it cites earlier mail
            introduced = any(_ATTRIBUTION.search(line[-400:]) for line in self.lines[-2:])
            self._quoted |= introduced or any(map(_CITATION.search, [*attributes, *attributes.values()]))
        elif tag == "div":
            self._quoted |= bool(_QUOTE_CLASS.search(attributes.get("class", "")))

    def end(self, tag: str) -> None:
        if tag in _BREAKS:
            self._break(tag)
        if self.open:
            self._hidden, self._preformatted, self._quoted = self.open.pop()

    def data(self, text: str) -> None:
        if not self._hidden:
            self._words.append(text)

    def close(self) -> None:
        self._end_line()
        self.open.clear()

    def _break(self, tag: str) -> None:
        if tag in _LINES:
            self._end_line()
        elif tag in _PARAGRAPHS:
            self._end_line()
            if self.lines and self.lines[-1].strip("> "):
                self._end_line(always=True)
        else:
            self._words.append(" ")

    def _end_line(self, always: bool = False) -> None:
        line = "".join(self._words)
        line = line.replace("\xa0", " ").strip() if self._preformatted else " ".join(line.split())
        self._words.clear()
        if line or always:
            self.lines.append("> " + line.replace("\n", "\n> ") if self._quoted else line)
