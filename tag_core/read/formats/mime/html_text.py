"""The text of an HTML body, with quoted parts marked by `>` as in plain mail."""

import re
from html import unescape

_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<hidden>style|script|title|xml)\b.*?(?:</(?P=hidden)\s*+>|\Z)"
    r"|<(?P<slash>/?)(?P<tag>[a-z][\w:-]*+)(?P<attributes>(?:=\s?\"[^\"<]*+\"|[^<>])*+)>"
    r"|<[!?][^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
_LINES = frozenset(["div", "tr", "li", "dt", "dd", "ul", "ol", "center", "address", "section", "article"])
_PARAGRAPHS = frozenset(["p", "table", "hr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"])
_CITATION = re.compile(r"cite|quote", re.IGNORECASE)
_SPACE = re.compile(r"\s+")
_LONG_NUMBER = re.compile(r"&#\d{8,}")  # no character, and int() refuses the longest


def html_to_text(html: str) -> str:
    """One pass over the tags, so that the time is linear however deeply they nest."""
    lines: list[str] = []
    words: list[str] = []
    blockquotes: list[bool] = []  # for each open one, whether it or one around it cites earlier mail
    preformatted = False

    def end_line(always: bool = False) -> None:
        line = unescape(_LONG_NUMBER.sub("", "".join(words))).replace("\xa0", " ").strip()
        words.clear()
        if line or always:
            mark = "> " if blockquotes and blockquotes[-1] else ""
            lines.extend(mark + part for part in line.split("\n"))

    position = 0
    for markup in _MARKUP.finditer(html):
        text = html[position : markup.start()]
        words.append(text if preformatted else _SPACE.sub(" ", text))
        position = markup.end()
        tag = (markup["tag"] or "").lower()
        if tag == "br" or tag in _LINES:
            end_line(always=tag == "br")
        elif tag in ("td", "th"):
            words.append(" ")
        elif tag in _PARAGRAPHS:
            end_line()
            if lines and lines[-1].strip("> "):
                end_line(always=True)
            if tag == "pre":
                preformatted = not markup["slash"]
            elif tag == "blockquote" and markup["slash"]:
                del blockquotes[-1:]
            elif tag == "blockquote":
                introduced = any(line.endswith("wrote:") for line in lines[-2:])
                blockquotes.append(
                    introduced or any(blockquotes[-1:]) or bool(_CITATION.search(markup["attributes"]))
                )
    words.append(_SPACE.sub(" ", html[position:]))
    end_line()
    return "\n".join(lines).strip()
