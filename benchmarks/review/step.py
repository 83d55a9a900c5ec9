"""What one step of a review costs: `python -m benchmarks.review.step CASE --query QUERY [--tarexp PYTHON]`

A step records ten marks, learns from all marks, scores every message and offers the next ten. The query's
matches count as relevant. PYTHON is an interpreter that has tarexp, which then takes the same steps.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.review.readers import reviews, tag_step, tf_idf
from tag_case.notebook import open_case
from tag_core.review.collection import Collection

STEPS, BATCH = 30, 10
_TAREXP = """
import json, sys, time, numpy as np, tarexp
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from tarexp import component

matrix, relevant = sparse.load_npz("matrix.npz"), np.load("relevant.npy")
parts = component.combine(
    component.SklearnRanker(LogisticRegression, solver="liblinear"), component.PerfectLabeler(),
    component.RelevanceSampler(), component.NullStoppingRule(),
)()
dataset = tarexp.SparseVectorDataset.from_sparse(matrix).setLabels(relevant)
workflow = tarexp.OnePhaseTARWorkflow(dataset, parts, [int(relevant.argmax())], int(sys.argv[2]))
seconds = []
for _ in range(int(sys.argv[1])):
    began = time.process_time()
    workflow.step()
    seconds.append(time.process_time() - began)
print(json.dumps(seconds))
"""


def tag_seconds(collection: Collection, relevant: np.ndarray) -> list[float]:
    matters = reviews(collection)
    step, batch, seconds = tag_step(next(matters), relevant), [int(relevant.argmax())], []
    for _ in range(STEPS):
        began = time.process_time()
        batch = step(batch, BATCH)
        seconds.append(time.process_time() - began)
    return seconds


def tarexp_seconds(collection: Collection, relevant: np.ndarray, python: str) -> list[float]:
    messages = (
        m for rows in np.array_split(np.arange(len(collection)), 100) for m in collection.index.fetch(rows)
    )
    with tempfile.TemporaryDirectory() as folder:
        matrix = tf_idf(f"{message.subject}\n{message.text}\n{message.quoted}" for message in messages)
        sparse.save_npz(Path(folder, "matrix.npz"), matrix, compressed=False)
        np.save(Path(folder, "relevant.npy"), relevant)
        command = [python, "-c", _TAREXP, str(STEPS), str(BATCH)]
        return json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("--query", required=True)
    parser.add_argument("--tarexp", metavar="PYTHON", type=lambda typed: str(Path(typed).absolute()))
    args = parser.parse_args()
    collection = open_case(args.case).collection
    relevant = np.isin(np.arange(len(collection)), collection.matches(args.query, None).rows)
    print(f"| {len(collection):,} messages | Median CPU seconds a step |\n|---|---|")
    if collection.meanings:
        print(f"| TAG | {np.median(tag_seconds(collection, relevant)):.3f} |", flush=True)
    collection.meanings = None
    print(f"| TAG without vectors | {np.median(tag_seconds(collection, relevant)):.3f} |", flush=True)
    if args.tarexp:
        print(f"| tarexp | {np.median(tarexp_seconds(collection, relevant, args.tarexp)):.3f} |")


if __name__ == "__main__":
    main()
