import numpy as np
import pyarrow as pa
import pytest

from tag_core.base.store import read_table, table_writer
from tag_core.embed.texts import NO_TEXT, TEXT_COLUMNS, write_texts

FORWARD = "On Monday at 9:30, Ann <ann@x.com> wrote:\n> Sell it"
MAIL = [
    ("Re: Gas", "Buy\nmore", FORWARD),
    ("Gas", "\xa0", FORWARD),
    ("Gas", "買う", FORWARD),
    ("", None, None),
    ("Gas", "Buy more", ""),
    ("Out of scope", "", ""),
]


@pytest.mark.parametrize("workers", [1, 2])
def test_each_text_is_listed_once_and_a_quotation_counts_only_if_nothing_was_written(tmp_path, workers):
    mail = pa.table(list(zip(*MAIL, strict=True)), TEXT_COLUMNS)
    with table_writer(tmp_path / "messages", mail.schema) as writer:
        writer.write_table(mail, row_group_size=2)
    places = write_texts(tmp_path / "messages", np.arange(5), tmp_path / "texts", True, workers)
    assert read_table(tmp_path / "texts")["text"].to_pylist() == ["Gas Buy more", "Gas Sell it", "Gas 買う"]
    assert places.tolist() == [0, 1, 2, NO_TEXT, 0]
