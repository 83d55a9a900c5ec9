"""For a notebook: a DataFrame of edges in, and out come ranked people, or mail to search and review."""

import tempfile
import weakref
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tag_core.base.errors import TagError
from tag_core.base.store import read_table, write_table
from tag_core.brokers.detect import find_brokers
from tag_core.brokers.settings import BrokerSettings
from tag_core.calibrate.assessment import assess
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.centrality.measures import centralities
from tag_core.centrality.settings import CentralitySettings
from tag_core.embed.corpus import embed_corpus
from tag_core.embed.settings import HASHED, EmbedSettings
from tag_core.embed.texts import write_texts
from tag_core.embed.vectors import vector_blocks
from tag_core.evidence.evidence import Evidence
from tag_core.evidence.words import word_profiles
from tag_core.extract.schema import DOCUMENTS, DOCUMENTS_FILE
from tag_core.graph.build import BuiltNetwork, build_network
from tag_core.graph.columns import StoredColumns
from tag_core.graph.settings import Scope
from tag_core.parse.merge import merge_sources
from tag_core.parse.settings import ParseSettings
from tag_core.rank.casebook import Casebook
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import VIEWS_OF, DetectorName, reads_text
from tag_core.rank.labels import Label
from tag_core.rank.people_table import ranked, side_by_side
from tag_core.read.read_source import read_source
from tag_core.review.collection import Collection
from tag_core.review.features import build_features
from tag_core.review.frames import Mail
from tag_core.review.matters import Matters
from tag_core.review.meanings import Meanings
from tag_core.search.build import build_index
from tag_core.search.index import MailIndex
from tag_core.train.settings import TrainSettings


def rank(
    edges: pd.DataFrame,
    subjects: Iterable[str | int] = (),
    cleared: Iterable[str | int] = (),
    *,
    detector: DetectorName = "default",
    parse: ParseSettings | None = None,
    scope: Scope | None = None,
    embed: EmbedSettings | None = None,
    train: TrainSettings | None = None,
    calibrate: CalibrateSettings | None = None,
    cache: Path | str | None = None,
) -> pd.DataFrame:
    """Everyone, best lead first, with the columns of people.csv.

    `edges` has the columns of an edge table. The result's `attrs` hold the `guarantee` in plain words, the
    labelled people who are `absent` from the graph, and the `skipped` rows. Vectors are kept in the folder
    `cache`, if one is given, so that no text is embedded twice.
    """
    if detector not in VIEWS_OF.keys() - {"llm"}:
        raise TagError(f"unknown detector {detector!r}: docs/methods/ranking.md lists them; llm needs a case")
    with tempfile.TemporaryDirectory(prefix="tag-") as scratch:
        folder = Path(scratch)
        network = _network(edges, folder, parse or ParseSettings(), scope)
        rows = network.mail["row"].to_numpy()
        text_rows = write_texts(
            folder / "messages.parquet", rows, folder / "texts.parquet", reads_text(detector)
        )
        vectors = folder / "embeddings.parquet"
        embed_corpus(folder / "texts.parquet", vectors, embed or EmbedSettings(), Path(cache or folder))
        brokers = find_brokers(network.counts, BrokerSettings())
        evidence = Evidence(
            network,
            centralities(network, CentralitySettings()),
            text_rows,
            partial(vector_blocks, vectors),
            {"brokers": brokers.scores},
            partial(word_profiles, network, folder / "messages.parquet"),
        )
        labels = [*_labels(subjects, True, "subjects"), *_labels(cleared, False, "cleared")]
        ranker = Detector(evidence, detector, train or TrainSettings())
        assessment = assess(ranker, Casebook(labels), calibrate or CalibrateSettings())
        skipped = read_table(folder / "skipped.parquet", ["path", "reason"]).to_pylist()
    people = side_by_side(network.people, assessment.people, brokers.table(), evidence.centrality)
    frame = ranked(people).to_pandas()
    frame.attrs = {
        "guarantee": assessment.statements,
        "absent": assessment.scored.absent,
        "skipped": skipped,
    }
    return frame


def open_mail(
    edges: pd.DataFrame,
    *,
    folder: Path | str | None = None,
    vectors: bool = True,
    parse: ParseSettings | None = None,
    embed: EmbedSettings | None = None,
) -> Mail:
    """Index an edge table, to search it and to review matters in it.

    Matters, marks and vectors are kept in `folder`. Without one they last only as long as the result.
    With `vectors` off nothing is embedded, and the queue goes by words, people and time.
    """
    scratch, embed = tempfile.TemporaryDirectory(prefix="tag-"), embed or EmbedSettings()
    data, kept = Path(scratch.name, "data"), Path(folder or scratch.name).absolute()
    data.mkdir()
    _network(edges, data, parse or ParseSettings(), None).save(data / "graph")
    write_table(data / DOCUMENTS_FILE, DOCUMENTS.empty_table())  # a table has no attachments
    build_index(data)
    index, meanings = MailIndex(data / "index"), None
    build_features(index, index.folder)
    if vectors and embed.model != HASHED:
        rows = write_texts(data / "messages.parquet", np.arange(len(index)), data / "texts.parquet", True)
        embed_corpus(data / "texts.parquet", data / "embeddings.parquet", embed, kept / "vectors")
        meanings = Meanings(data / "embeddings.parquet", rows) if rows.max() >= 0 else None
    mail = Mail(Collection(index, lambda: meanings), Matters(kept / "matters"))
    weakref.finalize(mail, scratch.cleanup)
    return mail


def _network(edges: pd.DataFrame, folder: Path, settings: ParseSettings, scope: Scope | None) -> BuiltNetwork:
    """By way of a file, so that the pipeline's own reader takes the columns, addresses and dates."""
    try:
        pq.write_table(pa.Table.from_pandas(edges, preserve_index=False), folder / "rows.parquet")
    except (pa.ArrowException, ValueError) as error:
        raise TagError(f"each column of the edges needs a name and values of one type: {error}") from None
    # Worker processes would import the caller's script again.
    read_source(folder / "rows.parquet", folder / "rows", settings, workers=1)
    merge_sources({"rows": folder / "rows"}, folder)
    return build_network(
        StoredColumns(folder / "messages.parquet"), StoredColumns(folder / "edges.parquet"), scope
    )


def _labels(people: Iterable[str | int], subject: bool, argument: str) -> list[Label]:
    listed = [people] if isinstance(people, str) else people
    return [Label(str(person), subject, place, argument) for place, person in enumerate(listed, 1)]
