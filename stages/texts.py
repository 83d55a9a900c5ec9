"""List the distinct texts to embed: none, if the detector reads no text."""

import pyarrow as pa

from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import read_table, write_table
from tag_core.embed.documents import write_openings
from tag_core.embed.texts import write_texts
from tag_core.rank.detectors import DetectorName, reads_text


def main(name: str) -> None:
    dataset = Dataset(name)
    rows = read_table(dataset.data("graph/mail.parquet"), ["row"])["row"].to_numpy()
    read = reads_text(param(DetectorName, "detector"))
    places = write_texts(
        dataset.data("messages.parquet"), rows, dataset.data("texts.parquet"), read, workers=None
    )
    write_table(dataset.data("text_rows.parquet"), pa.table({"text_row": places}))
    openings = write_openings(dataset.data("documents.parquet"), dataset.data("document_texts.parquet"), read)
    write_table(dataset.data("document_rows.parquet"), pa.table({"text_row": openings}))
    print(f"{places.max(initial=-1) + 1:,} distinct texts to embed, from {len(rows):,} messages.")
