"""Read one source: every copy of every message in it."""

from pathlib import Path

from tag_case.runtime.params import param
from tag_case.runtime.scheduler import named_cluster
from tag_case.runtime.workspace import Dataset
from tag_core.parse.settings import ParseSettings, Source
from tag_core.read.read_source import read_source


def main(name: str) -> None:
    source = param(Source, "sources", name)
    folder = Dataset(source.dataset).data("sources") / name
    with named_cluster("the mail") as cluster:
        record = read_source(Path(source.path), folder, param(ParseSettings, "parse"), cluster)
    print(f"{name}: {record['read']:,} read, of which {record['skipped']:,} skipped")
