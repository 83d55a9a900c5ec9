"""Who wrote a mail and to whom, also where a list or an archive has rewritten the headers."""

import re
from functools import lru_cache

from tag_core.base.addresses import parse_addresses, parse_mailboxes
from tag_core.read.formats.mime.headers import Fields, decode_words

_SPELLED_AT = re.compile(
    r"(^|[<,]\s*+)([^\s@<>,\"]++) (?:at|en|bei|à|AT) ([\w-]++(?:\.[\w-]++)++)(?=\s*+(?:[(>,]|$))"
)
_LONGEST_AUTHOR = 500  # characters of a name and address
_LONGEST_REMEMBERED = 2000
_LIST_ADDRESS = ("list-post", "x-beenthere", "mailing-list", "x-mailing-list")
_LIST_SIGNS = frozenset([*_LIST_ADDRESS, "list-id", "x-mailman-version", "x-google-group-id"])
_ORIGINAL_AUTHOR = ("x-original-from", "original-from", "x-original-sender", "x-mailfrom")
_VIA = re.compile(r"""['"\s]*+\(?\b(?:via|über|vía|par l'intermédiaire de|через)\s.*""", re.IGNORECASE)
# Lists that keep the author's address inside their own: ann=x.com@groups.io, ann@x.com.INVALID
_FOLDED_IN = re.compile(r"([^@=]+)=(?:40)?([\w-]+(?:\.[\w-]+)+)@.*|([^@]+)@([\w-]+(?:\.[\w-]+)+)\.invalid")
_IN_NAME = re.compile(r"(.*?)\s*+([^\s@]++@[^\s@]++) \[[^\]]*+\]")  # Ann ann@x.com [group]


def author_of(fields: Fields) -> tuple[str, str]:
    """The author's address, and the header that shows their name."""
    sender = ""
    for name in ("from", "sender", "return-path"):
        if found := addresses_of(fields, name):
            sender = next((address for address in found if "@" in address), ", ".join(found))
            break
    if not _LIST_SIGNS.isdisjoint(fields) or "x-original-from" in fields:
        name, author = _behind_list(fields, sender)
        if author and author != sender:
            return author, f'"{name}" <{author}>' if name else author
    return sender, shown(fields, "from")


def delegate_of(fields: Fields, author: str) -> str:
    """Whoever sent the mail on its author's behalf. Lists name themselves in the same field."""
    if "sender" not in fields or not _LIST_SIGNS.isdisjoint(fields):
        return ""
    return next((address for address in addresses_of(fields, "sender") if address != author), "")


def addresses_of(fields: Fields, name: str) -> tuple[str, ...]:
    if name not in fields:
        return ()
    value = _written(fields, name)
    return _addresses(value) if len(value) > _LONGEST_REMEMBERED else _remembered(value)


def _addresses(value: str) -> tuple[str, ...]:
    if "=?" not in value:
        return tuple(parse_addresses(value))
    # Words are decoded after splitting, or a comma in a name would split it. Some programs encode it all.
    found = []
    for display, address in parse_mailboxes(value):
        if "@" in address and not address.startswith("=?"):
            found.append(decode_words(address))
        elif address != display.lower():
            found += parse_addresses(f"{decode_words(display)} <{address}>")
        elif "@" in (words := decode_words(display)):
            found += parse_addresses(words)
        else:
            found.append(" ".join(words.lower().split()).strip("'\""))
    return tuple(dict.fromkeys(filter(None, found or parse_addresses(decode_words(value)))))


_remembered = lru_cache(1 << 13)(_addresses)  # the same people write to each other again and again


def unnamed_recipients(fields: Fields) -> tuple[str, ...]:
    """Those who got the mail though To and Cc do not name them: by Bcc, or because it was redirected."""
    names = ("bcc", "resent-to", "resent-cc", "resent-bcc", "x-ms-exchange-organization-bcc")
    return tuple(address for name in names if name in fields for address in addresses_of(fields, name))


def shown(fields: Fields, name: str) -> str:
    """A field with its display names. Exports by JavaMail keep those in X-From, X-To and X-cc."""
    return decode_words(fields.get(f"x-{name}") or _written(fields, name))


def _written(fields: Fields, name: str) -> str:
    """Pipermail archives write `ann at x.com`."""
    value = fields.get(name, "")
    return value if "@" in value else _SPELLED_AT.sub(r"\1\2@\3", value)


def _behind_list(fields: Fields, sender: str) -> tuple[str, str]:
    """The name and address of the author, if a list put its own address in From to pass DMARC."""
    display, name = _names(shown(fields, "from")[:_LONGEST_AUTHOR])
    if (folded := _FOLDED_IN.fullmatch(sender[:_LONGEST_AUTHOR])) and (
        name != display or folded[3] or "dmarc" in sender
    ):
        return name, "@".join(filter(None, folded.groups()))
    lists = " ".join(fields.get(key, "") for key in _LIST_ADDRESS).lower()
    is_list = sender in re.split(r"[\s<>:;?,]+", lists) or "dmarc" in sender
    if not is_list and name == display:
        return "", ""
    if named := _IN_NAME.fullmatch(display):
        return named[1], named[2].lower()
    for key in (*_ORIGINAL_AUTHOR, *(["reply-to", "cc"] if name != display and is_list else [])):
        for other, address in parse_mailboxes(fields.get(key, "")):
            other = decode_words(other)
            if "@" in address and address != sender and (key != "cc" or other == name):
                return other or name, address
    return "", ""


@lru_cache(1 << 12)
def _names(header: str) -> tuple[str, str]:
    """The display name in a From header, with and without the `via Finance` that a list adds."""
    display = next((name for name, _ in parse_mailboxes(header)), "")
    return display, _VIA.sub("", display).strip("'")
