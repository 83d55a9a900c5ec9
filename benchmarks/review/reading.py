"""How much must be read to find 80% of a topic? `python -m benchmarks.review.reading FOLDER...`

Each folder is a set of mail with topics. TAG's own queue runs beside TF-IDF active learning, from the same
first message. Wasted reading is the irrelevant mail that was read on the way.
"""

import argparse
from collections.abc import Iterator
from copy import copy
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from benchmarks.review.readers import baseline_step, needed, read_until, reviews, tag_step, tf_idf
from benchmarks.review.topics import TopicSet, load_topics

RECALL = 0.8


def measure(mail: TopicSet, topics: list[str], seeds: int) -> Iterator[tuple[str, int, np.ndarray]]:
    """Each topic, how many must be found, and by seed what the baseline, TAG and TAG without vectors read."""
    matrix = tf_idf(mail.texts)
    (plain := copy(mail.collection)).meanings = None
    queues = [reviews(mail.collection), reviews(plain)]
    for topic, relevant in mail.relevant.items():
        if topic in topics or not topics:
            counts = []
            for seed in range(seeds):
                first = int(np.random.default_rng(seed).choice(np.flatnonzero(relevant)))
                steps = [
                    baseline_step(matrix, relevant, seed),
                    *(tag_step(next(q), relevant) for q in queues),
                ]
                counts.append([len(read_until(step, relevant, first, RECALL)) for step in steps])
            yield topic, needed(relevant, RECALL), np.array(counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--topics", nargs="+", default=[], help="default: all")
    parser.add_argument("--seeds", type=int, default=3, help="first messages for each topic")
    parser.add_argument("--cache", type=Path, default=Path(".tag/topics"), help="where the vectors are kept")
    args = parser.parse_args()
    print("| Topic | To find | TF-IDF reads | TAG reads | Share | Share without vectors | Share of waste |")
    print("|---|---|---|---|---|---|---|")
    shares = []
    for folder in args.folders:
        for topic, least, counts in measure(load_topics(folder, args.cache), args.topics, args.seeds):
            read, waste = gmean(counts), gmean(counts - least + 1)
            shares.append([read[1] / read[0], read[2] / read[0], waste[1] / waste[0]])
            cells = [
                f"{least:,}",
                f"{read[0]:,.0f}",
                f"{read[1]:,.0f}",
                *(f"{each:.2f}" for each in shares[-1]),
            ]
            print(f"| {folder.name} {topic} | {' | '.join(cells)} |", flush=True)
    print(f"| Geometric mean | | | | {' | '.join(f'{share:.3f}' for share in gmean(shares))} |")


if __name__ == "__main__":
    main()
