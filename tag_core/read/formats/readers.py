"""Every format that TAG reads. The first reader that recognises a file reads it."""

from tag_core.read.formats.mime import eml, mbox
from tag_core.read.formats.outlook import msg, pst
from tag_core.read.formats.tables import edge_tables
from tag_core.read.formats.xml import reports
from tag_core.read.reader import Reader

READERS: tuple[Reader, ...] = (eml, mbox, msg, pst, reports, edge_tables)
