"""Build the search index and the review queue's terms. Neither needs vectors, so work can start early."""

from tag_case.runtime.workspace import Dataset
from tag_core.base.store import write_json
from tag_core.base.wording import counted
from tag_core.review.features import build_features
from tag_core.search.build import build_index
from tag_core.search.index import MailIndex


def main(name: str) -> None:
    dataset = Dataset(name)
    build_index(dataset.data(""))
    index = MailIndex(dataset.data("index"))
    build_features(index, index.folder)
    # The index's own bytes differ from one build to the next, so later stages depend on this file instead.
    write_json(dataset.data("index.json"), {"messages": len(index), "people": len(index.people)})
    print(f"Indexed {counted(len(index), 'message')}.")
    print("The first look is ready: `tag search`, `tag people`, `tag next` and `tag serve` work from now on.")
    print("Their results are provisional until `dvc repro` has embedded the mail and ranked the people.")
