import pytest

from tag_core.base.errors import TagError
from tag_core.graph.identity.merging import Rulings
from tag_core.graph.identity.rulings import read_rulings


def read(tmp_path, text):
    path = tmp_path / "merges.csv"
    path.write_text(text, encoding="utf-8")
    return read_rulings(path)


def test_a_merges_file_as_a_spreadsheet_saves_it(tmp_path):
    text = "\ufeffAliases\nAddress;Other;Action;Note\nAnn Roe <Ann@F.com>; aroe@f.com ;MERGE;hers\n"
    text += "\n7;Cy Doe;Apart;\n"
    assert read(tmp_path, text) == Rulings((("ann@f.com", "aroe@f.com"),), (("7", "cy doe"),))
    assert read(tmp_path, "address,other,action\n") == Rulings()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,b,join", "action 'join'"),
        ("a,,merge", "under `other`"),
        ("a@f.com;b@f.com,c,merge", "under `address`"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, row, message):
    with pytest.raises(TagError, match=f"line 2 .*{message}"):
        read(tmp_path, f"address,other,action\n{row}\n")
