"""The time and memory of the whole stage, in a process of its own. Linux only."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from tag_case.runtime.workspace import PARAMS, Dataset
from tag_core.base.store import read_table
from tag_core.graph.network import LINKS, MAIL, PEOPLE, Network

# ru_maxrss would include the memory of the parent process.
_CHILD = """
import re, time
from stages.brokers import main
main("timed")
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def time_stage(graph: sparse.csr_array) -> tuple[dict[str, float], np.ndarray]:
    """The costs under default settings, and who was flagged."""
    dataset = Dataset("timed")
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder)
        (case / PARAMS).write_text("brokers: {}\n")
        _network(graph).save(case / dataset.data("graph"))
        start = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", _CHILD], cwd=case, text=True)
        wall = time.perf_counter() - start
        flagged = read_table(case / dataset.data("brokers.parquet"))["broker"].to_numpy()
    cpu, kilobytes = map(float, printed.split()[-2:])
    return {"wall s": wall, "CPU s": cpu, "MB": round(kilobytes / 1000)}, flagged


def _network(graph: sparse.csr_array) -> Network:
    edges = sparse.triu(graph, format="coo")
    people = pa.table({field.name: pa.nulls(graph.shape[0], field.type) for field in PEOPLE})
    links = pa.table([edges.row, edges.col, np.zeros_like(edges.row)], schema=LINKS)
    return Network(people, MAIL.empty_table(), links)
