"""The other ids that lead to a message."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.store import read_table
from tag_core.parse.copy_index import CopyIndex, full_paths
from tag_core.parse.ids import ID, id_column
from tag_core.read.schema import FORMER_IDS_SUFFIX

_COMPARABLE = f"S{ID.itemsize}"


def carried_ids(index: CopyIndex) -> dict[str, list[str]]:
    """By path, the ids that an upgrade recorded and that no copy earns today, because it is read better."""
    carried = defaultdict(list)
    earned = None
    for name, folder in index.sources.items():
        if (file := folder.with_name(folder.name + FORMER_IDS_SUFFIX)).exists():
            earned = np.sort(index.held.view(_COMPARABLE), axis=None) if earned is None else earned
            recorded = read_table(file, ["path", "message"])
            recorded = recorded.filter(
                pc.match_substring_regex(recorded["message"], f"^[0-9a-f]{{{2 * ID.itemsize}}}$")
            )
            ids = np.frombuffer(bytes.fromhex("".join(recorded["message"].to_pylist())), _COMPARABLE)
            lost = recorded.filter(earned.take(np.searchsorted(earned, ids), mode="clip") != ids)
            paths = full_paths(lost["path"], name, index.sources).to_pylist()
            for path, message in zip(paths, lost["message"].to_pylist(), strict=True):
                carried[path].append(message)
    return carried


def former_ids(
    copies: pa.Table, starts: np.ndarray, index: CopyIndex, carried: dict[str, list[str]]
) -> pa.Array:
    """A sorted list for each message. Its copies begin at the rows `starts`, which end with the total."""
    rows = copies["row"].to_numpy()
    place = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    held = index.held[rows]
    is_other = (held != index.ids[index.number[rows], None]) & (held != np.zeros((), ID))
    found = [pa.table({"place": place[np.nonzero(is_other)[0]], "id": id_column(held[is_other])})]
    if carried:
        lists = pa.array(
            [carried.pop(path, []) for path in copies["path"].to_pylist()], pa.list_(pa.string())
        )
        found.append(
            pa.table({"place": place[pc.list_parent_indices(lists).to_numpy()], "id": lists.flatten()})
        )
    distinct = pa.concat_tables(found).group_by(["place", "id"], use_threads=False).aggregate([])
    distinct = distinct.sort_by([("place", "ascending"), ("id", "ascending")])
    offsets = np.searchsorted(distinct["place"].to_numpy(), np.arange(len(starts))).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, distinct["id"].combine_chunks())
