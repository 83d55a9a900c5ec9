"""Address lists as mail programs really write them, read the same way on every Python build."""

import re
from collections.abc import Iterator

_BRACKETS = r"<[^<>]*>|\([^()]*\)"
_TOKEN = re.compile(rf'(?<!\\)"(?:[^"\\]|\\.)*+"|{_BRACKETS}|[,;:]|[^"<(,;:]+|.', re.DOTALL)
_TOKEN_IGNORING_QUOTES = re.compile(rf"{_BRACKETS}|[,;:]|[^<(,;:]+|.", re.DOTALL)
_PLAIN = r"[\w.+=-][\w.+='-]*+@[\w-]++(?:\.[\w-]++)*+"
_PLAIN_ENTRY = rf'(?:{_PLAIN}|(?:"[^"@\\]*+" ?|[\w .-]*+)<{_PLAIN}>)'
_PLAIN_LIST = re.compile(rf"\s*+{_PLAIN_ENTRY}(?:,\s*+{_PLAIN_ENTRY})*+\s*+", re.ASCII)
_PLAIN_ADDRESS = re.compile(rf"(?<![^\s,<]){_PLAIN}", re.ASCII)
_IN_NAME = re.compile(rf"""(?<![^\s"'(\[])({_PLAIN})(?![^\s"')\]])""")
_WORD = re.compile(r"[^\s,;<>()]+", re.ASCII)
_BARE_WORD = re.compile(r'(?:"[^"@]*"|[^\s,;<>()])+', re.ASCII)
_LABEL = re.compile(r"^\[?(?:mailto:|smtp:|@[^:]*:)")
_NOBODY = re.compile(r"(?:undisclosed|unlisted)[ ._-]*recipients?|recipient list (?:suppressed|not shown)")


def parse_addresses(header: str) -> list[str]:
    """The distinct addresses of a list in their order. Someone with only a name goes by that name.

    >>> parse_addresses('"Roe, Ann" <Ann@x.com>; bo@x.com, Cy Young,')
    ['ann@x.com', 'bo@x.com', 'cy young']
    """
    if _PLAIN_LIST.fullmatch(header):
        found = _PLAIN_ADDRESS.findall(header.lower())
    else:
        found = [address for _, address in parse_mailboxes(header)]
    return list(dict.fromkeys(found))


def parse_mailboxes(header: str) -> list[tuple[str, str]]:
    """Each entry of a list as its display name, which may be empty, and its lower-case address."""
    found: list[tuple[str, str]] = []
    names: list[str] = []  # entries without an address, which may be the first half of `Roe, Ann <...>`
    by_semicolon = ";" in header

    def keep_names() -> None:
        for name in [", ".join(names)] if by_semicolon and len(names) == 2 else names:
            found.append((name, name.lower()))
        names.clear()

    for tokens, separator in _entries(header):
        name, addresses = _entry(tokens)
        if addresses:
            if names and name and not tokens[0].startswith('"') and _is_one_name(names[-1], name):
                name = f"{names.pop()}, {name}"
            keep_names()
            found.extend((name, address) for address in addresses)
        elif name:
            names.append(name)
        if separator == ";":
            keep_names()
    keep_names()
    return [(name, address) for name, address in found if "@" in address or not _NOBODY.match(address)]


def _is_one_name(before_comma: str, after_comma: str) -> bool:
    return " " not in before_comma or " " not in after_comma


def _entries(header: str) -> Iterator[tuple[list[str], str]]:
    """The tokens of each entry and the separator after it, without the names of groups."""
    balanced = (header.count('"') - header.count('\\"')) % 2 == 0
    tokens: list[str] = []
    addressed = False
    for token in (_TOKEN if balanced else _TOKEN_IGNORING_QUOTES).findall(header):
        if token in ",;":
            yield tokens, token
            tokens, addressed = [], False
        elif token == ":" and not addressed:
            tokens = []
        elif tokens or not token.isspace():
            tokens.append(token if tokens else token.lstrip())
            addressed = addressed or "@" in token
    yield tokens, ""


def _entry(tokens: list[str]) -> tuple[str, list[str]]:
    angles, comments, words = [], [], []
    for token in tokens:
        if token[0] == "<" and token[-1] == ">":
            angles.append(token[1:-1])
        elif token[0] == "(" and token[-1] == ")":
            comments.append(token[1:-1])
        else:
            words.append(token)
    phrase = "".join(words)
    if addresses := [address for angle in angles for address in _within_angle(angle)]:
        if (
            not any(mark in addresses[0] for mark in "@/")
            and phrase.count("@") == 1
            and (swapped := _IN_NAME.search(phrase))
        ):
            return _bare_name(angles[0]), [_clean(swapped[1])]  # the two are swapped, as in "bo@x.com" <Bo>
        return _bare_name(phrase), addresses
    if addresses := _addresses_in(phrase):
        rest = " ".join(word for word in _BARE_WORD.findall(phrase) if "@" not in word)
        return _bare_name(rest or " ".join(comments)), addresses
    if addresses := _addresses_in(" ".join(comments)):
        return _bare_name(phrase), addresses
    return _bare_name(phrase), []


def _within_angle(angle: str) -> list[str]:
    if angle.count("@") > 1 and "," in angle:
        return _addresses_in(angle)
    address = _clean(angle)
    return [address] if address else []


def _addresses_in(phrase: str) -> list[str]:
    words = (_BARE_WORD if '"' in phrase else _WORD).findall(phrase)
    return [address for word in words if "@" in (address := _clean(word)).strip("@")]


def _clean(address: str) -> str:
    address = " ".join(address.lower().replace('"', "").replace("\\", "").split())
    return _LABEL.sub("", address.strip("'")).rstrip(".'" if "@[" in address else ".']").lstrip("[")


def _bare_name(name: str) -> str:
    return " ".join(name.replace('"', "").replace("\\", "").split()).strip("'<>() ")
