"""Merge a dataset's sources into its distinct messages and their edges."""

from tag_case.runtime.params import read_mail_folders
from tag_case.runtime.scheduler import named_cluster
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.parse.merge import merge_sources


def main(name: str) -> None:
    dataset = Dataset(name)
    sources = read_mail_folders(dataset)
    if not sources:
        raise TagError(f"dataset {name} has no source: add one under `sources` in params.yaml")
    with named_cluster("the mail") as cluster:
        intake = merge_sources(sources, dataset.data(""), cluster)
    print(
        "{read:,} read = {messages:,} messages + {duplicates:,} duplicates + {skipped:,} skipped".format(
            **intake
        )
    )
    for source in intake["sources"]:
        for reason, count in source["skipped_why"].items():
            print(f"  {source['source']}: {count:,} skipped: {reason}")
    if intake["skipped"]:
        print(f"  Each is listed in {dataset.data('skipped.parquet')}")
