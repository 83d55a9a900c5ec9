"""How to read edge tables."""

from typing import Literal

from pydantic import Field

from tag_core.base.dates import DateOrder
from tag_core.base.settings import Settings

Role = Literal["sender", "to", "cc", "bcc", "date", "time", "subject", "text", "message_id"]


class TableSettings(Settings):
    columns: dict[Role, str] = Field(default_factory=dict)  # where the usual names fail; "" ignores a role
    date_order: DateOrder | None = None  # for dates such as 01/02/2024
    # Without this, recipients are separated by ; or | or a line break or a comma.
    recipient_separator: str | None = Field(default=None, min_length=1)
    edge_list: bool = False  # tables without a known header are two-column edge lists
