"""The tables that parsing writes. An address is a lower-case mail address, a name or a node id."""

import pyarrow as pa

from tag_core.read.schema import CONTENT

MESSAGES = pa.schema(
    [
        ("message", pa.string()),  # its id: see ids.py
        *CONTENT,
        ("sources", pa.list_(pa.string())),  # the relative path of each copy
        ("source_hashes", pa.list_(pa.string())),  # the SHA-256 of each copy; empty for a row of a table
        ("thread", pa.string()),  # the id of the conversation's first message
        ("former_ids", pa.list_(pa.string())),  # other ids that lead to this message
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
