"""Build the search index. It needs no vectors, so the mail can be searched before it is embedded."""

from tag_case.runtime.workspace import Dataset
from tag_core.base.store import write_json
from tag_core.base.wording import counted
from tag_core.search.build import build_index
from tag_core.search.index import MailIndex


def main(name: str) -> None:
    dataset = Dataset(name)
    build_index(dataset.data(""))
    index = MailIndex(dataset.data("index"))
    # The index's own bytes differ from one build to the next, so later stages depend on this file instead.
    write_json(dataset.data("index.json"), {"messages": len(index), "people": len(index.people)})
    print(f"Indexed {counted(len(index), 'message')}: `tag search` works from now on.")
