from hashlib import sha256

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.store import read_table, write_table
from tag_core.parse.ids import ID, message_ids
from tag_core.parse.merge import merge_sources
from tests.parse.test_merge import START, after

HOUR = 3_600_000
COPY = st.tuples(st.integers(0, 70), st.sampled_from("abc"), st.integers(0, 1))  # hour, folder, attachments


def ids_of(result):
    return {message["sources"][0].rpartition("/")[2]: message["message"] for message in result.messages}


@pytest.mark.parametrize("hours", [-11, -3, 5.5, 12])
def test_a_shifted_copy_leaves_the_id_as_it_is(mail, saved, parsed, hours):
    (alone,) = parsed(saved({"a/1": mail()})).messages
    (both,) = parsed(saved({"a/1": mail(), "b/1": mail(Date=after(hours))})).messages
    assert both["message"] == alone["message"]


@pytest.mark.parametrize("hours", [-19, 19])
def test_off_the_quarter_hour_not_even_midnight_changes_the_id(mail, saved, parsed, hours):
    first = {"a/1": mail(Date=after(0.1))}
    more = {"b/2": mail(Date=after(0.1 + hours)), "a/3": mail(Date=after(0.1 + 48))}
    (alone,), now = parsed(saved(first)).messages, parsed(saved(first | more)).messages
    assert [message["message"] == alone["message"] for message in now] == ["a/1" in m["sources"] for m in now]
    assert len(now) == 2


def test_a_copy_in_a_later_source_leaves_the_id_as_it_is_even_past_midnight(mail, saved, parsed):
    first, later = saved({"1": mail()}), saved({"1": mail(Date=after(18))})
    (both,) = parsed(first, later).messages
    assert both["message"] == parsed(first).messages[0]["message"]
    assert parsed(later).messages[0]["message"] in both["former_ids"]


def test_the_same_report_on_other_days_takes_no_id_away(mail, saved, parsed):
    before = ids_of(parsed(saved({"0": mail()})))
    assert before.items() < ids_of(parsed(saved({str(h): mail(Date=after(h)) for h in (-24, 0, 24)}))).items()


def holders(copies):
    """For each id in use, the hour and attachments of each copy of the message that it leads to."""
    hours, folders, files = zip(*copies, strict=True)
    table = pa.table(
        {
            "fingerprint": pa.array([b"f" * 16] * len(copies), pa.binary(16)),
            "files_print": files,
            "date": pa.array(np.array(hours) * HOUR, pa.timestamp("ms", "UTC")),
            "path": [f"{folder}/1" for folder in folders],
            "source": [0] * len(copies),
            "event": [False] * len(copies),
            "sender": ["ann"] * len(copies),
        }
    )
    ids, held = message_ids(table)
    found = {}
    for message, its_ids in zip(ids, held, strict=True):
        members = {(hours[row], files[row]) for row in np.flatnonzero(ids == message)}
        for one in (message, *its_ids[its_ids != np.zeros((), ID)]):
            assert found.setdefault(one.tobytes(), members) == members  # no id leads to two messages
    return {one.tobytes() for one in ids}, found


@given(st.lists(COPY, min_size=1, max_size=6), st.lists(COPY, min_size=1, max_size=4))
def test_every_id_still_leads_to_that_mail_on_that_day(first, more):
    (names, before), (_, now) = holders(first), holders(first + more)
    for name in names:
        days = [{(hour // 24, files) for hour, files in found[name]} for found in (before, now)]
        assert days[0] & days[1]


def test_ids_of_format_1_lead_to_their_message(mail, saved, parsed):
    result = parsed(saved({"1": mail("Sell it")}))
    fingerprint = sha256(b"ann@x.com\0bo@x.com\0\0Plan\0Sellit").digest()[:16]
    computed = sha256(fingerprint + np.array([START.timestamp() * 1000, 0], "<i8").tobytes()).hexdigest()[:24]
    assert result.messages[0]["former_ids"] == [computed]
    carried = pa.table({"path": ["1", "1", "gone"], "message": ["f" * 24, computed, "e" * 24]})
    write_table(result.folder / "sources/a.former_ids.parquet", carried)
    merge_sources({"a": result.folder / "sources/a"}, result.folder)
    assert read_table(result.folder / "messages.parquet")["former_ids"].to_pylist() == [[computed, "f" * 24]]
