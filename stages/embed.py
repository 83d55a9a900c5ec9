"""Embed each distinct text once."""

from tag_case.runtime.earlier import earlier_outputs
from tag_case.runtime.params import param
from tag_case.runtime.scheduler import named_cluster
from tag_case.runtime.workspace import LOCAL, Dataset
from tag_core.embed.corpus import embed_corpus
from tag_core.embed.memory import remember
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import seconds_file


def main(name: str) -> None:
    dataset, memory = Dataset(name), LOCAL / "vectors"
    output = dataset.data("embeddings.parquet")
    earlier, its_seconds = earlier_outputs(output, seconds_file(output))
    if earlier:
        remember(memory, earlier, its_seconds)
    settings = param(EmbedSettings, "embed")
    with named_cluster("the texts to embed") as cluster:
        computed, reused = embed_corpus(dataset.data("texts.parquet"), output, settings, memory, cluster)
    print(f"Embedded {computed:,} new texts and reused {reused:,}.")
