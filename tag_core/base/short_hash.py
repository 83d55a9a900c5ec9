"""A number that stands for a text, and is the same in every process."""

from hashlib import blake2b


def short_hash(data: str | bytes) -> int:
    """It fits a signed 64-bit column."""
    if isinstance(data, str):
        data = data.encode("utf-8", "replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "little", signed=True)
