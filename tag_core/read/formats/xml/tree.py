"""XML loaded within limits and without entities, and the paths that settings use to point into it."""

import re
from typing import IO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from tag_core.base.errors import TagError

MAX_DEPTH = 200
_CHUNK = 1 << 22
_ATTRIBUTE = re.compile(r"(.*?)/?@([\w.-]+)")


class _Builder(TreeBuilder):
    """Drops namespaces, so that paths need none."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ParseError(f"elements are nested more than {MAX_DEPTH} deep")
        return super().start(_local(tag), {_local(name): value for name, value in attributes.items()})

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(_local(tag))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def load_xml(stream: IO[bytes], file: str, max_mb: int) -> Element:
    parser = DefusedXMLParser(target=_Builder())
    parser.parser.specified_attributes = True  # a DTD's default values would expand as entities do
    size = 0
    try:
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            if size > max_mb << 20:
                raise TagError(f"{file} is over {max_mb} MB: split it, or raise parse.xml.max_mb")
            parser.feed(chunk)
        return parser.close()
    except DefusedXmlException:
        raise TagError(f"{file} declares XML entities, which are never expanded: write them out") from None
    except (ParseError, ValueError, LookupError) as error:
        raise TagError(f"{file} is malformed XML: {error}") from None


def checked_path(path: str) -> str:
    """The path without namespace prefixes, if it is one."""
    path = re.sub(r"(?<![^/@|\[])\w+:", "", path)
    try:
        values(Element("root"), path)
    except (SyntaxError, KeyError, TypeError, StopIteration):
        raise ValueError("not a path such as `.//report`, `meta/date` or `meta/@date`") from None
    return path


def elements(parent: Element, path: str) -> list[Element]:
    return next(filter(None, map(parent.findall, path.split("|"))), [])


def values(parent: Element, path: str) -> list[str]:
    """The texts or attribute values, none of them empty, under the first alternative that has any."""
    for alternative in path.split("|"):
        if attribute := _ATTRIBUTE.fullmatch(alternative):
            found = [owner.get(attribute[2], "") for owner in parent.findall(attribute[1] or ".")]
        else:
            found = [_text(element) for element in parent.findall(alternative)]
        if found := [" ".join(text.split()) for text in found if text.strip()]:
            return found
    return []


def value(parent: Element, path: str) -> str:
    return next(iter(values(parent, path)), "")


def _text(element: Element) -> str:
    """A tag parts words, as in <p>a</p><p>b</p>, but not a word from its punctuation."""
    pieces: list[str] = []
    for piece in filter(None, element.itertext()):
        apart = pieces and piece[0].isalnum() and pieces[-1][-1] not in "([\"'"
        pieces.append(" " + piece if apart else piece)
    return "".join(pieces)
