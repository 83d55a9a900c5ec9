"""What the headers tell about a mail besides its people: who made it, whether it left, what it answers."""

import re
from functools import lru_cache

from tag_core.read.formats.mime.headers import Fields, decode_words

_BULK_FIELDS = frozenset(["x-autoreply", "x-autorespond", "x-campaign-id", "x-campaignid"])
_DRAFT_FIELDS = frozenset(["x-mozilla-draft-info", "x-gnus-draft-from", "x-imp-draft", "x-draft-info"])
_DRAFTS = (
    "drafts?|entw(?:ü|&APw-)rfe|entwurf|brouillons?|borrador(?:es)?|bozze|rascunhos?|concepten|utkast|kladder"
    "|luonnokset|wersje robocze|черновики|草稿箱?|下書き"
)
_DRAFT_LABEL = re.compile(rf"(?:^|,)\s*(?:{_DRAFTS})\s*(?:,|$)", re.IGNORECASE)
_DRAFT_FOLDER = re.compile(rf"(?:^|[/.])(?:{_DRAFTS})(?:\.mbox(?:/mbox)?)?(?:/cur|/new)?$", re.IGNORECASE)
_MAILDIR_DRAFT = re.compile(r"[:;!]2,D[A-Za-z]*$")
_MESSAGE_ID = re.compile(r"<([^<>\s]++)>")
_MOST_REFERENCES = 20
_CONVERSATION = 29  # characters of Outlook's Thread-Index that all mail of a conversation shares


def is_bulk(fields: Fields) -> bool:
    """Whether a program wrote the mail. People write to discussion lists, which also say `bulk`."""
    if fields.get("auto-submitted", "no").lower() != "no" or not _BULK_FIELDS.isdisjoint(fields):
        return True
    if "list-post" in fields or "mailing-list" in fields or "x-beenthere" in fields:
        return False
    precedence = fields.get("precedence", "").lower()
    return "list-unsubscribe" in fields or precedence in ("bulk", "junk", "auto_reply")


def is_draft(fields: Fields, path: str) -> bool:
    """Whether a mail is marked or filed as a draft. One that a server has passed on was sent after all."""
    if "received" in fields:
        return False
    if "x-gmail-labels" in fields:
        return bool(_DRAFT_LABEL.search(decode_words(fields["x-gmail-labels"])))
    return (
        not _DRAFT_FIELDS.isdisjoint(fields)
        or fields.get("x-unsent") == "1"
        or fields.get("x-uniform-type-identifier") == "com.apple.mail-draft"
        or ("2,D" in path and bool(_MAILDIR_DRAFT.search(path)))
        or _holds_drafts(path[: max(0, path.rfind("/"), path.rfind("#"))])
    )


@lru_cache(256)
def _holds_drafts(folder: str) -> bool:
    return bool(_DRAFT_FOLDER.search(folder))


def message_id(fields: Fields) -> str:
    return next(iter(_ids(fields.get("message-id", ""))), "")


def references(fields: Fields) -> tuple[str, ...]:
    """The Message-IDs that a mail answers, and the marks that Gmail and Outlook give its conversation."""
    found = _ids(fields.get("references", ""))[-_MOST_REFERENCES:] + _ids(fields.get("in-reply-to", ""))[:1]
    if thread := fields.get("x-gm-thrid"):
        found.append(f"gmail {thread}")
    if not found and len(index := fields.get("thread-index", "")) > _CONVERSATION:
        found.append(f"outlook {index[:_CONVERSATION]}")
    return tuple(dict.fromkeys(found))


def _ids(value: str) -> list[str]:
    return _MESSAGE_ID.findall(value) or ([value] if "@" in value and " " not in value else [])
