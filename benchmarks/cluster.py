"""What a mail and a text cost on each side of a Dask cluster: `python -m benchmarks.cluster SOURCE CASE`

A scheduler runs in this process, and two workers of one core each on loopback.
"""

import argparse
import logging
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import pyarrow as pa
from distributed import LocalCluster

from benchmarks.encoder import sample_of_texts
from tag_core.base.cluster import connect
from tag_core.base.store import write_table
from tag_core.embed.corpus import SHARD_TEXTS, embed_corpus
from tag_core.embed.settings import EmbedSettings
from tag_core.parse.settings import ParseSettings
from tag_core.read.read_source import read_source

WORKERS = 2


def meters() -> list[float]:
    """Wall seconds, CPU seconds here and in the workers, and the bytes that this machine has sent."""
    workers = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return [time.perf_counter(), time.process_time(), workers, psutil.net_io_counters().bytes_sent]


def print_row(name: str, work: Callable[[], int]) -> None:
    before, count = meters(), work()
    wall, here, workers, sent = (after - start for start, after in zip(before, meters(), strict=True))
    each = [f"{1000 * here / count:.3f}", f"{1000 * workers / count:.3f}", f"{sent / count / 1000:.1f}"]
    print(f"| {name} | {count:,} | {wall:.0f} | {' | '.join(each)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("case", type=Path, help="a case that has been through `dvc repro texts`")
    parser.add_argument("--sample", type=int, default=8192, help="texts to embed")
    args = parser.parse_args()
    texts = sample_of_texts(args.case, args.sample)
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            silence_logs=logging.CRITICAL,
        ) as dask,
        connect(dask.scheduler_address, 60) as cluster,
    ):
        folder = Path(scratch)

        def embed(some: list[str], name: str) -> int:
            write_table(table := folder / f"{name}.parquet", pa.table({"text": some}))
            return embed_corpus(table, folder / "vectors.parquet", EmbedSettings(), folder / name, cluster)[0]

        print("| Step | Items | Seconds | Case's CPU, ms each | Workers' CPU, ms each | Sent, kB each |")
        print("|---|---|---|---|---|---|")
        print_row("`read`", lambda: read_source(args.source, folder, ParseSettings(), cluster)["read"])
        embed(texts[: 2 * WORKERS * SHARD_TEXTS], "loading")
        print_row("`embed`", lambda: embed(texts, "timed"))


if __name__ == "__main__":
    main()
