"""A case's mail and matters in a notebook."""

from contextlib import chdir
from pathlib import Path

from tag_case.results.matters import matters_of, open_collection
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.review.frames import Mail
from tag_core.review.matters import Matters


def open_case(folder: Path | str = ".", dataset: str | None = None) -> Mail:
    """The mail of a case that has been indexed. Marks go to the case's own files."""
    if not Path(folder).is_dir():
        raise TagError(f"there is no folder {folder}")
    with chdir(folder):
        names = list(param(dict[str, object], "datasets"))
        if dataset not in names and (dataset or len(names) != 1):
            raise TagError(f"choose a dataset: {', '.join(names)}")
        chosen = Dataset(dataset or names[0])
        collection = open_collection(chosen)
        _ = collection.meanings  # loaded now, since the case's paths are relative
        return Mail(collection, Matters(matters_of(chosen).folder.absolute()))
