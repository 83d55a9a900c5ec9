"""Outlook PST and OST files, through libpff, which is an optional extra."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.mime.mail import MAX_DEPTH
from tag_core.read.formats.outlook.properties import (
    PARTY_PROPERTIES,
    PROPERTIES,
    OutlookItem,
    Properties,
    outlook_message,
)
from tag_core.read.reader import Item, MissingExtra, Skipped, SourceFile


def recognises(file: SourceFile) -> bool:
    return file.head.startswith(b"!BDN")


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    try:
        import pypff
    except ImportError:
        raise MissingExtra(
            f"{file.path} is a PST file: to read it, run `pip install libpff-python`"
        ) from None
    with file.on_disk() as path:
        store = pypff.open(str(path))
        try:
            # Sent mail names its sender only by Exchange name, and received mail tells the address.
            directory: dict[str, str] = {}
            for entry in _entries(store.root_folder, file.path, 0):
                if not isinstance(entry, Skipped):
                    with suppress(OSError):  # the second pass lists it
                        directory |= _item(*entry[1:], PARTY_PROPERTIES).directory()
            for entry in _entries(store.root_folder, file.path, 0):
                yield entry if isinstance(entry, Skipped) else _message(*entry, directory)
        finally:
            store.close()


def _entries(folder: Any, path: str, depth: int) -> Iterator[tuple[str, Any, int] | Skipped]:
    """The path, folder and number of each item."""
    if folder is None or depth > MAX_DEPTH:
        yield Skipped(path, "damaged or unreadable", f"a folder is missing or over {MAX_DEPTH} deep")
        return
    try:
        for number in range(folder.number_of_sub_messages):
            yield f"{path}#{number + 1}", folder, number
        for child in folder.sub_folders:
            yield from _entries(child, f"{path}/{(child.name or '_').replace('/', '_')}", depth + 1)
    except (OSError, ValueError) as error:
        yield Skipped(path, "damaged or unreadable", str(error)[:200])


def _message(path: str, folder: Any, number: int, directory: dict[str, str]) -> Item:
    try:
        return outlook_message(path, _item(folder, number, PROPERTIES), directory)
    except Exception as error:  # the RTF libraries raise all kinds on damaged input
        return Skipped(path, "damaged or unreadable", str(error)[:200])


def _item(folder: Any, number: int, keys: Collection[int]) -> OutlookItem:
    message = folder.get_sub_message(number)
    table = message.recipients
    recipients = [] if table is None else [_properties(row, keys) for row in table.record_sets]
    return OutlookItem(_properties(message.get_record_set(0), keys), recipients)


def _properties(row: Any, keys: Collection[int]) -> Properties:
    return {
        entry.entry_type: (entry.value_type, entry.data or b"")
        for entry in row.entries
        if entry.entry_type in keys
    }
