"""libpff's C functions, taken from its Python package, whose own classes cannot reach attached mail."""

import ctypes
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from ctypes import byref, c_size_t, c_uint64, c_void_p
from pathlib import Path

from tag_core.read.formats.outlook.properties import Properties

_READ_ONLY = 1


class Libpff:
    """Every function takes a handle first and an error last, and returns -1 if it fails."""

    def __init__(self) -> None:
        import pypff

        self._library = ctypes.CDLL(pypff.__file__)

    def call(self, function: str, *arguments: object) -> int:
        result = getattr(self._library, f"libpff_{function}")(*arguments, None)
        if result < 0:
            raise OSError(f"libpff could not {function.partition('_')[2].replace('_', ' ')}")
        return result

    def number(self, function: str, handle: c_void_p) -> int:
        value = c_uint64()  # holds the smaller types as well, on the little-endian machines that TAG runs on
        self.call(function, handle, byref(value))
        return value.value

    @contextmanager
    def got(self, function: str, *arguments: object, kind: str = "item") -> Iterator[c_void_p]:
        """The handle that a function gives, which is null if there is no such thing."""
        handle = c_void_p()
        self.call(function, *arguments, byref(handle))
        try:
            yield handle
        finally:
            if handle:
                self.call(f"{kind}_free", byref(handle))

    @contextmanager
    def root_folder(self, path: Path) -> Iterator[c_void_p]:
        with self.got("file_initialize", kind="file") as file:
            self.call("file_open", file, os.fsencode(path), _READ_ONLY)
            with self.got("file_get_root_folder", file) as root:
                yield root

    def rows(self, item: c_void_p, keys: Collection[int]) -> list[Properties]:
        """The wanted properties in each row of an item. Only a table has several rows."""
        rows = []
        for index in range(self.number("item_get_number_of_record_sets", item) if item else 0):
            with self.got("item_get_record_set_by_index", item, index, kind="record_set") as row:
                rows.append(dict(self._entries(row, keys)))
        return rows

    def _entries(self, row: c_void_p, keys: Collection[int]) -> Iterator[tuple[int, tuple[int, bytes]]]:
        entry = c_void_p()
        for index in range(self.number("record_set_get_number_of_entries", row)):
            self.call("record_set_get_entry_by_index", row, index, byref(entry))
            if (key := self.number("record_entry_get_entry_type", entry)) in keys:
                data = ctypes.create_string_buffer(self.number("record_entry_get_data_size", entry))
                if len(data):
                    self.call("record_entry_get_data", entry, data, c_size_t(len(data)))
                yield key, (self.number("record_entry_get_value_type", entry), data.raw)
            self.call("record_entry_free", byref(entry))
