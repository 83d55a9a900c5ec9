"""What to read, and the limits on it."""

from pydantic import Field, PositiveInt

from tag_core.base.settings import Settings
from tag_core.read.formats.tables.settings import TableSettings
from tag_core.read.formats.xml.settings import XmlSettings


class Source(Settings):
    dataset: str
    path: str = Field(min_length=1)  # a file or a folder


class ParseSettings(Settings):
    max_message_mb: PositiveInt = 256  # one mail with its attachments
    max_archive_depth: int = Field(default=8, ge=1, le=32)  # archives and compression, one inside the other
    max_expansion: PositiveInt = 500  # unpacked bytes for each byte of a file on disk
    tables: TableSettings = TableSettings()
    xml: XmlSettings = XmlSettings()

    @property
    def max_message_bytes(self) -> int:
        return self.max_message_mb << 20
