import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tag_core.base.errors import TagError
from tag_core.base.store import replacing
from tag_core.review.marks import append_marks, append_undo, read_entries, standing
from tag_core.review.matters import Matter, Matters


def grades(path):
    return {message: mark.grade for message, mark in standing(read_entries(path), str).items()}


def test_a_mark_changes_only_what_it_gives_and_only_adds_lines(tmp_path):
    log = tmp_path / "marks.csv"
    append_marks(log, ["a"], "hot", None, "first", "ann")
    before = log.read_bytes()
    append_marks(log, ["a"], "", True, "", "bob")
    append_marks(log, ["a"], "relevant", None, '=2, "two"\nlines', "bob")
    mark = standing(read_entries(log), str)["a"]
    assert (mark.grade, mark.privileged, mark.who) == ("relevant", True, "bob")
    assert mark.notes == ("first", '=2, "two" lines') and log.read_bytes().startswith(before)


def test_undo_goes_back_through_ones_own_marks(tmp_path):
    log = tmp_path / "marks.csv"
    append_marks(log, ["a"], "hot", None, "", "ann")
    append_marks(log, ["a", "b"], "irrelevant", None, "", "ann")
    append_marks(log, ["c"], "relevant", None, "", "bob")
    assert append_undo(log, "ann") == ["a", "b"] and grades(log) == {"a": "hot", "c": "relevant"}
    assert append_undo(log, "ann") == ["a"] and grades(log) == {"c": "relevant"}
    with pytest.raises(TagError, match="no mark"):
        append_undo(log, "ann")


def test_writers_at_once_lose_nothing(tmp_path):
    log = tmp_path / "marks.csv"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: append_marks(log, [f"m{number}"], "hot", None, "", "ann"), range(24)))
    assert len(grades(log)) == 24


def test_two_clones_merge_in_git_and_the_later_mark_stands(tmp_path):
    ours, base, theirs = (tmp_path / name for name in ("ours", "base", "theirs"))
    base.touch()  # each has started the file
    append_marks(theirs, ["a", "b"], "irrelevant", None, "theirs", "bob")
    append_marks(ours, ["a"], "hot", None, "ours", "ann")
    subprocess.run(["git", "merge-file", "--union", ours, base, theirs], check=True)
    assert grades(ours) == {"a": "hot", "b": "irrelevant"}
    assert standing(read_entries(ours), str)["a"].notes == ("theirs", "ours")


def test_a_new_mark_beats_one_from_a_clock_that_runs_ahead(tmp_path):
    (log := tmp_path / "marks.csv").write_text("message;mark;when\r\na;Hot;2999-01-01T00:00:00Z\r\n")
    append_marks(log, ["a"], "irrelevant", None, "", "ann")
    assert grades(log) == {"a": "irrelevant"}


@pytest.mark.parametrize(
    "line", ["a,warm,,2024-01-01", "a,hot,,soon", ",hot,,2024-01-01", "a,hot,maybe,2024-01-01"]
)
def test_a_damaged_line_is_named_and_nothing_is_added(tmp_path, line):
    (log := tmp_path / "marks.csv").write_text(text := f"message,mark,privileged,when\n{line}\n")
    with pytest.raises(TagError, match="line 2"):
        append_marks(log, ["b"], "hot", None, "", "ann")
    assert log.read_text() == text


@settings(max_examples=25)
@given(note=st.text(st.characters(exclude_categories=["Cs", "Cc", "Z"]) | st.just(" "), max_size=30))
def test_any_note_comes_back(tmp_path_factory, note):
    append_marks(log := tmp_path_factory.mktemp("notes") / "marks.csv", ["a"], "hot", None, note, "ann")
    assert standing(read_entries(log), str)["a"].note == note.strip()


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "x" * 61, "RAPTOR"])
def test_a_name_stays_one_new_folder(tmp_path, name):
    (matters := Matters(tmp_path / "case")).add(kept := Matter("raptor", "Хеджи", since=date(2001, 1, 1)))
    with pytest.raises(TagError):
        matters.add(Matter(name))
    assert matters.names() == ["raptor"] and matters.get("Raptor") == kept


def test_a_fault_in_a_matters_file_is_named(tmp_path):
    (matters := Matters(tmp_path)).add(Matter("m"))
    (tmp_path / "m" / "matter.json").write_text('{"name": "m", "untill": "2024-01-01"}')
    with pytest.raises(TagError, match="untill"):
        matters.get("m")


def test_one_threads_tidying_up_leaves_anothers_scratch_file_alone(tmp_path):
    def write(text):
        with replacing(tmp_path / "file") as scratch:
            scratch.write_text(text)

    with replacing(tmp_path / "file") as scratch, ThreadPoolExecutor(1) as pool:
        scratch.write_text("ours")
        pool.submit(write, "theirs").result()
    assert (tmp_path / "file").read_text() == "ours"
