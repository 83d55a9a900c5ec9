"""Run by the Python of a checkout of commit d83d663: its default ranking, of the evidence in a folder.

Each line of the input holds the guides, and is answered with everyone's score.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from tag_core.train.detector import Detector
from tag_core.train.evidence import Evidence
from tag_core.train.roles import Known

from tag_core.graph.network import Network
from tag_core.train.settings import TrainSettings

folder = Path(sys.argv[1])
people, mail, links, centrality = (
    pq.read_table(folder / f"{name}.parquet") for name in ("people", "mail", "links", "centrality")
)
stored = np.load(folder / "vectors.npz")
text_rows, *blocks = (stored[name] for name in stored.files)
evidence = Evidence(Network(people, mail, links), centrality, text_rows, lambda: blocks)
detector = Detector(evidence, "default", TrainSettings())
for line in sys.stdin:
    guides = Known(*(np.array(numbers, np.int64) for numbers in json.loads(line)))
    sys.stdout.buffer.write(detector.rank(guides).scores.astype(np.float64).tobytes())
    sys.stdout.flush()
