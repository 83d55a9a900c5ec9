import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base import disk_sort

ROWS = st.lists(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9)), max_size=40), max_size=12)
SCHEMA = pa.schema({"key": pa.int64(), "next": pa.int64()})


def as_table(rows):
    return pa.table([[key for key, _ in rows], [other for _, other in rows]], SCHEMA)


def as_rows(table):
    return [tuple(row.values()) for row in table.to_pylist()]


@given(ROWS, st.sampled_from([1, 500, 10**6]))
def test_rows_come_sorted_and_no_key_is_in_two_pieces(tmp_path_factory, tables, run_bytes):
    folder = tmp_path_factory.mktemp("sort")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(disk_sort, "RUN_BYTES", run_bytes)
        patch.setattr(disk_sort, "_PARTS", 3)
        pieces = list(map(as_rows, disk_sort.sorted_on_disk(map(as_table, tables), SCHEMA.names, folder)))
    assert [row for piece in pieces for row in piece] == sorted(row for rows in tables for row in rows)
    keys = [key for piece in pieces for key in {key for key, _ in piece}]
    assert len(keys) == len(set(keys)) and not list(folder.iterdir())


@given(ROWS, st.integers(1, 50))
def test_groups_do_not_depend_on_how_rows_arrive(tables, size):
    rows = [row for table in tables for row in table]
    groups = map(as_rows, disk_sort.in_groups_of(size, map(as_table, tables)))
    assert list(groups) == [rows[start : start + size] for start in range(0, len(rows), size)]
