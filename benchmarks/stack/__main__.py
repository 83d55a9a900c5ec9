"""Time TAG beside the usual stack: `python -m benchmarks.stack NEW_FOLDER SOURCE [options of tag init]`

The options set the scope that is compared. A second case then keeps everyone.
"""

import argparse
import shutil
from pathlib import Path

from benchmarks.stack.commands import command_seconds
from benchmarks.timed import Cost, print_costs, run, timed_repro
from tag_core.embed.settings import EmbedSettings
from tag_core.graph.network import Network

STOCK_TOKENS = 256  # MiniLM's own limit
# Each step of TAG up to the report, under the usual way to do it.
STEPS = {
    "`email`": ["read", "parse"],
    "networkx": ["graph", "centrality"],
    "`SentenceTransformer.encode`": ["texts", "encoder", "embed"],
    "PyG, edge by edge": ["pretrain", "train"],
    "None": ["dvc", "check", "brokers", "llm", "calibrate", "report"],
}


def usual_seconds(case: Path, source: Path, sample: int) -> tuple[list[float], dict[str, float]]:
    """The seconds for each row of STEPS, and those that the best tuned encoder would take for its row."""
    from benchmarks.encoder import STOCK, Encoders, sample_of_texts
    from benchmarks.stack import usual

    network, encoders = Network.load(case / "data/case/graph"), Encoders(EmbedSettings())
    peer = encoders.best_peer(encoders.report(sample_of_texts(case, sample)))
    count, mails = usual.whole_mails(case / "data/case/messages.parquet", network, sample)
    results = Encoders(EmbedSettings(max_tokens=STOCK_TOKENS)).measure(
        mails, [STOCK, peer] if peer else [STOCK]
    )
    embedding = {name: count / result.texts_per_second for name, result in results.items()}
    print(f"\nThe usual stack embeds {count:,} whole mails, and is timed on {len(mails):,} of them.")
    seconds = [usual.parse_seconds(source), usual.graph_seconds(network), embedding.pop(STOCK)]
    return [*seconds, usual.training_seconds(network), 0.0], embedding


def print_comparison(costs: dict[str, Cost], usual: list[float], tuned: dict[str, float]) -> None:
    print("\n| Steps | TAG, s | The usual way | Its seconds | Ratio |\n|---|---|---|---|---|")
    ours = [sum(costs[step].seconds for step in steps) for steps in STEPS.values()]
    names = [", ".join(f"`{step}`" for step in steps) for steps in STEPS.values()]
    rows = [*zip(names, ours, STEPS, usual, strict=True), ("To the report", sum(ours), "All", sum(usual))]
    for peer, seconds in tuned.items():
        rows.append(("To the report", sum(ours), f"All, with {peer}", sum(usual) - usual[2] + seconds))
    for name, own, way, theirs in rows:
        compared = f"{theirs:,.0f} | {theirs / own:.1f}" if theirs else "|"
        print(f"| {name} | {own:,.0f} | {way} | {compared} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("source", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--sample", type=int, default=2000, help="texts that each encoder is timed on")
    args, scope = parser.parse_known_args()
    args.folder.mkdir(parents=True)
    labels = ["--labels", args.labels] if args.labels else []
    scoped, everyone = args.folder / "scoped", args.folder / "everyone"

    run(Path(), "tag", "init", scoped, "--source", args.source, *labels, *scope)
    costs = timed_repro(scoped)
    print_costs("In scope", costs)
    commands = command_seconds(scoped)
    print_comparison(costs, *usual_seconds(scoped, args.source, args.sample))

    run(Path(), "tag", "init", everyone, "--source", args.source, *labels)
    shutil.copytree(scoped / ".tag/vectors", everyone / ".tag/vectors")
    print_costs("Everyone, reusing the vectors in scope", timed_repro(everyone))
    print("\n| Command | In scope, s | Everyone, s |\n|---|---|---|")
    for name, seconds in command_seconds(everyone).items():
        print(f"| {name} | {commands[name]:.2f} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
