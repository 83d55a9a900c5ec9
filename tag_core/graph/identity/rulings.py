"""The merges file, in which the user forces or forbids merges."""

from pathlib import Path

from tag_core.base.addresses import parse_addresses
from tag_core.base.errors import TagError
from tag_core.base.sheets import Row, read_sheet
from tag_core.graph.identity.merging import Rulings

COLUMNS = ("address", "other", "action")


def read_rulings(path: Path) -> Rulings:
    pairs: dict[str, list[tuple[str, str]]] = {"merge": [], "apart": []}
    for row in read_sheet(path, COLUMNS, is_data=lambda row: row["action"].lower() in pairs):
        action = row["action"].lower()
        if action not in pairs:
            raise TagError(f"{path} line {row.line} has the action {action[:40]!r}: write merge or apart")
        pairs[action].append((_address(path, row, "address"), _address(path, row, "other")))
    return Rulings(tuple(pairs["merge"]), tuple(pairs["apart"]))


def _address(path: Path, row: Row, column: str) -> str:
    cell = " ".join(row[column].lower().split())
    found = [address for address in parse_addresses(cell) if "@" in address] or [cell]
    if not cell or len(found) > 1:
        raise TagError(f"{path} line {row.line} needs exactly one address under `{column}`")
    return found[0]
