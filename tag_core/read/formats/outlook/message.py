"""An Outlook item as a copy of a message."""

from collections.abc import Mapping

from tag_core.read.formats.outlook.contents import item_body
from tag_core.read.formats.outlook.envelope import item_copy
from tag_core.read.formats.outlook.properties import CLASS, OutlookItem
from tag_core.read.formats.wrappers import with_body
from tag_core.read.reader import Copy, Skipped

_MAIL_CLASSES = ("ipm.note", "ipm.schedule.meeting", "ipm.post", "ipm.outlook.recall", "report.")


def outlook_message(path: str, item: OutlookItem, directory: Mapping[str, str]) -> Copy | Skipped:
    """`directory` gives the SMTP address of Exchange names."""
    return not_mail(path, item) or with_body(item_copy(path, item, directory), item_body(item, directory))


def not_mail(path: str, item: OutlookItem) -> Skipped | None:
    kind = item.text(CLASS) or "IPM.Note"
    return (
        None
        if kind.lower().startswith(_MAIL_CLASSES)
        else Skipped(path, "an Outlook item that is not mail", kind)
    )
