"""A sample's folder: its source, and the files that an investigator would keep beside it."""

from pathlib import Path

from tag_core.base.sheets import write_sheet
from tag_core.samples.company import write_company
from tag_core.samples.criminal import write_criminal
from tag_core.samples.settings import SampleSettings

_KINDS = {"company": ("maildir.tar.gz", write_company), "criminal": ("reports.xml", write_criminal)}


def write_sample(folder: Path, settings: SampleSettings) -> tuple[Path, int]:
    """Fill `folder`, and return the source's path and the number of subjects."""
    file, write = _KINDS[settings.kind]
    subjects = sorted(write(folder / file, settings.seed))
    write_sheet(folder / "labels.csv", ["person", "label", "name"], [(p, 1, name) for p, name in subjects])
    return folder / file, len(subjects)
