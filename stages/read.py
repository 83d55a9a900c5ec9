"""Read one source: every copy of every message in it."""

from pathlib import Path

from tag_case.params import param
from tag_case.scheduler import named_cluster
from tag_case.workspace import Dataset
from tag_core.parse.read_source import read_source
from tag_core.parse.settings import ParseSettings, Source


def main(name: str) -> None:
    source = param(Source, "sources", name)
    folder = Dataset(source.dataset).data("sources") / name
    with named_cluster("the mail") as cluster:
        record = read_source(Path(source.path), folder, param(ParseSettings, "parse"), cluster)
    print(f"{name}: {record['read']:,} read, of which {record['skipped']:,} skipped")
