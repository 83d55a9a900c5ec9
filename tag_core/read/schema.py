"""The files that reading writes, and what they keep of each copy of a message."""

import pyarrow as pa

COPIES_FILE = "copies.parquet"
FILES_FILE = "files.parquet"
SKIPPED_FILE = "skipped.parquet"
RECORD_FILE = "source.json"
FORMER_IDS_SUFFIX = ".former_ids.parquet"  # beside a source's folder: `path` and `message` from an upgrade
FINGERPRINT_BYTES = 16

ATTACHMENT = pa.struct(
    [("name", pa.string()), ("type", pa.string()), ("size", pa.int64()), ("sha256", pa.string())]
)

# Each distinct attachment of a source, under the first name and type that it came with.
FILES = pa.schema(
    [("sha256", pa.string()), ("name", pa.string()), ("type", pa.string()), ("content", pa.large_binary())]
)

CONTENT = pa.schema(
    [
        ("sender", pa.string()),  # null for a report, which nobody in it wrote
        ("date", pa.timestamp("ms", "UTC")),  # null when missing or impossible
        ("subject", pa.string()),
        ("text", pa.string()),  # the sender's own words; in a copy, the whole body
        ("quoted", pa.string()),  # the rest of the body: earlier mail, signature, disclaimer
        ("to", pa.list_(pa.string())),  # for a report, the people named in it
        ("cc", pa.list_(pa.string())),
        ("bcc", pa.list_(pa.string())),
        ("from_header", pa.string()),  # decoded, with display names: X-From where there is one, else From
        ("to_header", pa.string()),
        ("cc_header", pa.string()),
        ("bulk", pa.bool_()),  # its headers say that a program sent it
        ("sent_by", pa.string()),  # whoever sent it on the sender's behalf, or empty
        ("utc_offset", pa.int16()),  # minutes that the sender's clock is ahead of UTC; null when not given
        ("headers", pa.string()),  # as they were written
        ("draft", pa.bool_()),  # never sent, so it links nobody
        ("attachments", pa.list_(ATTACHMENT)),
    ]
)

COPIES = pa.schema(
    [
        ("path", pa.string()),
        ("sha256", pa.string()),
        ("fingerprint", pa.binary(FINGERPRINT_BYTES)),  # of who wrote what to whom, but not when
        ("files_print", pa.int64()),  # of what is attached; 0 for nothing
        ("event", pa.bool_()),  # a row of a table
        ("own_id", pa.int64()),  # a hash of the Message-ID
        ("references", pa.list_(pa.int64())),  # hashes of the Message-IDs that it answers
        *CONTENT,
    ]
)
