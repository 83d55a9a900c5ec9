"""The table that the language model's ratings are stored in."""

import pyarrow as pa

NOTHING_TO_RATE = "no mail with text"

RATINGS = pa.schema(
    [
        ("person", pa.string()),
        ("score", pa.float64()),  # 0 to 1; the median of the others where there is a problem
        ("problem", pa.string()),  # why the person has no rating of their own; null if they have one
        # What the answer cost when it was made. Tokens are the endpoint's count, and 0 if it gave none.
        ("prompt_tokens", pa.int64()),
        ("answer_tokens", pa.int64()),
        ("seconds", pa.float64()),
    ]
)
