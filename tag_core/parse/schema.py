"""The tables that parsing writes. An address is a lower-case mail address, a name or a node id."""

import pyarrow as pa

from tag_core.read.schema import CONTENT

MESSAGES = pa.schema(
    [
        ("message", pa.string()),  # content hash
        *CONTENT,
        ("sources", pa.list_(pa.string())),  # the relative path of each copy
    ]
)

EDGES = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("message", pa.string()),
        ("kind", pa.string()),  # to, cc, bcc; or report, which is undirected and stored once per pair
    ]
)
