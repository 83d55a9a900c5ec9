"""Outlook PST and OST files, through libpff, which is an optional extra."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from ctypes import c_void_p
from dataclasses import dataclass

from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.mime.eml import too_large
from tag_core.read.formats.mime.parts import MAX_DEPTH
from tag_core.read.formats.outlook import properties as ids
from tag_core.read.formats.outlook.libpff import Libpff
from tag_core.read.formats.outlook.message import not_mail, outlook_message
from tag_core.read.formats.outlook.properties import OutlookItem, Properties
from tag_core.read.reader import Item, MissingExtra, Skipped, SourceFile

_DAMAGED = "damaged or unreadable"
_FOLDER_NAME, _SIZE, _ATTACH_METHOD = 0x3001, 0x0E08, 0x3705
_ATTACHED_MAIL = 5


def recognises(file: SourceFile) -> bool:
    return file.head.startswith(b"!BDN")


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    try:
        store = _Store(Libpff(), settings)
    except ImportError:
        raise MissingExtra(
            f"{file.path} is a PST file: to read it, run `pip install libpff-python`"
        ) from None
    with file.on_disk() as path, store.pff.root_folder(path) as root:
        # Sent mail names its sender only by Exchange name, and received mail tells the address.
        directory: dict[str, str] = {}
        for entry in store.entries(root, file.path):
            if not isinstance(entry, Skipped):
                with suppress(OSError):  # the second pass lists it
                    directory |= store.directory(*entry[1:])
        for entry in store.entries(root, file.path):
            yield entry if isinstance(entry, Skipped) else store.message(*entry, directory)


@dataclass
class _Store:
    pff: Libpff
    settings: ParseSettings

    def entries(
        self, folder: c_void_p, path: str, depth: int = 0
    ) -> Iterator[tuple[str, c_void_p, int] | Skipped]:
        """The path, folder and number of each item. Damage costs only the list or folder that it is in."""
        if not folder or depth > MAX_DEPTH:
            yield Skipped(path, _DAMAGED, f"a folder is missing or over {MAX_DEPTH} deep")
            return
        counts = {}
        for kind in ("messages", "folders"):
            try:
                counts[kind] = self.pff.number(f"folder_get_number_of_sub_{kind}", folder)
            except OSError as error:
                yield Skipped(path, _DAMAGED, str(error))
        for number in range(counts.get("messages", 0)):
            yield f"{path}#{number + 1}", folder, number
        for number in range(counts.get("folders", 0)):
            try:
                with self.pff.got("folder_get_sub_folder", folder, number) as child:
                    name = OutlookItem(self._properties(child, [_FOLDER_NAME])).text(_FOLDER_NAME) or "_"
                    yield from self.entries(child, f"{path}/{name.replace('/', '_')}", depth + 1)
            except OSError as error:
                yield Skipped(path, _DAMAGED, str(error))

    def directory(self, folder: c_void_p, number: int) -> dict[str, str]:
        with self.pff.got("folder_get_sub_message", folder, number) as message:
            keys = ids.PARTY_PROPERTIES
            return OutlookItem(self._properties(message, keys), self._recipients(message, keys)).directory()

    def message(self, path: str, folder: c_void_p, number: int, directory: dict[str, str]) -> Item:
        try:
            with self.pff.got("folder_get_sub_message", folder, number) as message:
                summary = OutlookItem(self._properties(message, [ids.CLASS, _SIZE]))
                if summary.number(_SIZE) > self.settings.max_message_bytes:
                    return too_large(path, self.settings)
                return not_mail(path, summary) or outlook_message(path, self._item(message, 0), directory)
        except Exception as error:  # the RTF libraries raise all kinds on damaged input
            return Skipped(path, _DAMAGED, str(error)[:200])

    def _item(self, message: c_void_p, depth: int) -> OutlookItem:
        attached, files = [], []
        for number in range(self.pff.number("message_get_number_of_attachments", message)):
            file: Properties = {}
            try:
                with self.pff.got("message_get_attachment", message, number) as attachment:
                    file = self._properties(attachment, ids.PROPERTIES | {_ATTACH_METHOD})
                    if file.get(ids.FILE_CONTENT, (0, b""))[0] == ids.OBJECT:  # only a pointer to it
                        del file[ids.FILE_CONTENT]
                    if OutlookItem(file).number(_ATTACH_METHOD) == _ATTACHED_MAIL and depth < MAX_DEPTH:
                        with self.pff.got("attachment_get_item", attachment) as inner:
                            attached.append(self._item(inner, depth + 1))
                        continue
            except OSError:
                pass  # it is listed with no content, and the mail is kept
            files.append(file)
        keys = ids.PROPERTIES
        return OutlookItem(self._properties(message, keys), self._recipients(message, keys), attached, files)

    def _recipients(self, message: c_void_p, keys: Collection[int]) -> list[Properties]:
        with self.pff.got("message_get_recipients", message) as table:
            return self.pff.rows(table, keys)

    def _properties(self, item: c_void_p, keys: Collection[int]) -> Properties:
        return next(iter(self.pff.rows(item, keys)), {})
