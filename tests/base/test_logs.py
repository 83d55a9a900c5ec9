import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tag_core.base.errors import DiskFull, TagError
from tag_core.base.logs import append_rows, appending
from tag_core.base.sheets import read_sheet

NEEDED = ["person"]


def people(path):
    return [row["person"] for row in read_sheet(path, NEEDED)]


def test_rows_follow_the_file_as_a_spreadsheet_saved_it(tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes(b"\xef\xbb\xbfTitle\r\nLabel;Person\r\n1;ann")
    path.chmod(0o600)
    append_rows(path, [{"person": "+44;1", "label": 0, "note": "two\nlines"}], NEEDED)
    expected = b'\xef\xbb\xbfTitle\r\nLabel;Person;note\r\n1;ann\r\n0;"\'+44;1";two lines\r\n'
    assert path.read_bytes() == expected
    assert people(path) == ["ann", "+44;1"]
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_no_cut_row(tmp_path):
    path = tmp_path / "log.csv"
    append_rows(path, [{"person": "ann", "note": ""}], NEEDED)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 8, limits[1]))
    try:
        with pytest.raises(DiskFull):
            append_rows(path, [{"person": "bo", "note": "a long note"}], NEEDED)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_killed_writer_leaves_neither_a_row_nor_a_lock(tmp_path):
    path = tmp_path / "log.csv"
    append_rows(path, [{"person": "ann"}], NEEDED)
    script = (
        "import os, pathlib, sys; from tag_core.base.logs import append_rows;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9);"
        "append_rows(pathlib.Path(sys.argv[1]), [{'person': 'bo'}], ['person'])"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == -9
    append_rows(path, [{"person": "cy"}], NEEDED)
    assert people(path) == ["ann", "cy"]


def test_writers_take_turns(tmp_path):
    path = tmp_path / "new" / "log.csv"

    def count_on(_):
        with appending(path, NEEDED) as rows:
            rows.append({"person": len(people(path))})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_on, range(24)))
    assert people(path) == [str(number) for number in range(24)]


def test_a_link_stays_a_link_and_a_folder_is_refused(tmp_path):
    (tmp_path / "link.csv").symlink_to("log.csv")
    append_rows(tmp_path / "link.csv", [{"person": "ann"}], NEEDED)
    assert people(tmp_path / "log.csv") == ["ann"]
    with pytest.raises(TagError, match="nothing was recorded"):
        append_rows(tmp_path, [{"person": "ann"}], NEEDED)


def test_git_joins_two_copies(tmp_path):
    ours, base, theirs = (tmp_path / name for name in ("ours", "base", "theirs"))
    for path in (ours, base, theirs):
        append_rows(path, [{"person": "ann", "note": ""}], NEEDED)
    for path in (ours, theirs):
        append_rows(path, [{"person": path.name, "note": "first\nthe same last line"}], NEEDED)
    subprocess.run(["git", "merge-file", "--union", ours, base, theirs], check=True)
    assert people(ours) == ["ann", "ours", "theirs"]
