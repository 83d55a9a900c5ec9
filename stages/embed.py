"""Embed each distinct text once: those of the mail, then the start of each attached document."""

from tag_case.runtime.earlier import earlier_outputs
from tag_case.runtime.params import param
from tag_case.runtime.scheduler import named_cluster
from tag_case.runtime.workspace import LOCAL, Dataset
from tag_core.embed.corpus import embed_corpus
from tag_core.embed.memory import remember
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import seconds_file

_FILES = {"texts": "embeddings.parquet", "document_texts": "document_embeddings.parquet"}


def main(name: str) -> None:
    dataset, memory = Dataset(name), LOCAL / "vectors"
    settings, computed, reused = param(EmbedSettings, "embed"), 0, 0
    with named_cluster("the texts to embed") as cluster:
        for texts, vectors in _FILES.items():
            output = dataset.data(vectors)
            earlier, its_seconds = earlier_outputs(output, seconds_file(output))
            if earlier:
                remember(memory, earlier, its_seconds)
            new, old = embed_corpus(dataset.data(f"{texts}.parquet"), output, settings, memory, cluster)
            computed, reused = computed + new, reused + old
    print(f"Embedded {computed:,} new texts and reused {reused:,}.")
