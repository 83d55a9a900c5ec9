"""Time TAG beside the usual stack: `python -m benchmarks.stack NEW_FOLDER SOURCE [options of tag init]`

The options set the scope that is compared. A second case then keeps everyone, and times the first look and
one more mailbox.
"""

import argparse
import shutil
from pathlib import Path

from benchmarks.stack.commands import command_seconds
from benchmarks.stack.more_mail import more_mail_costs
from benchmarks.timed import Cost, print_costs, run, timed_repro
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import embedding_cost
from tag_core.graph.network import Network

STOCK_TOKENS = 256  # MiniLM's own limit
# The steps of TAG under the usual way to do them. It has nothing like the others.
STEPS = {
    "`email`": ["read", "parse"],
    "networkx": ["graph", "centrality"],
    "`SentenceTransformer.encode`": ["texts", "encoder", "embed"],
    "PyG, edge by edge": ["pretrain", "train"],
}
AFTER_THE_REPORT = ("evaluate", "summary")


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
    return [*seconds, usual.training_seconds(network)], embedding


def to_the_report(costs: dict[str, Cost]) -> float:
    return sum(cost.seconds for step, cost in costs.items() if step not in AFTER_THE_REPORT)


def print_comparison(costs: dict[str, Cost], usual: list[float], tuned: dict[str, float]) -> None:
    print("\n| Steps | TAG, s | The usual way | Its seconds | Ratio |\n|---|---|---|---|---|")
    ours = [sum(costs[step].seconds for step in steps) for steps in STEPS.values()]
    names = [", ".join(f"`{step}`" for step in steps) for steps in STEPS.values()]
    total = to_the_report(costs)
    rows = [*zip(names, ours, STEPS, usual, strict=True), ("All other steps", total - sum(ours), "None", 0.0)]
    rows.append(("To the report", total, "All", sum(usual)))
    for peer, seconds in tuned.items():
        rows.append(("To the report", total, f"All, with {peer}", sum(usual) - usual[2] + seconds))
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
    usual, tuned = usual_seconds(scoped, args.source, args.sample)
    print_comparison(costs, usual, tuned)

    run(Path(), "tag", "init", everyone, "--source", args.source, *labels)
    first_look = timed_repro(everyone, "index@case")
    print_costs("Everyone, to the first look", first_look)
    print(f"\nThe first look takes {to_the_report(first_look) / usual[0]:.2f} times what `email` does.")
    shutil.copytree(scoped / ".tag/vectors", everyone / ".tag/vectors")
    print_costs("Everyone, from there on, reusing the vectors in scope", rest := timed_repro(everyone))
    reused = embedding_cost(scoped / "data/case/embeddings.parquet").get("embed_seconds", 0.0)
    first_run = to_the_report(first_look) + to_the_report(rest) + reused
    print(f"\nWith the {reused:,.0f} s that the reused vectors took, the first run is {first_run:,.0f} s.")
    print("\n| Command | In scope, s | Everyone, s |\n|---|---|---|")
    for name, seconds in command_seconds(everyone).items():
        print(f"| {name} | {commands[name]:.2f} | {seconds:.2f} |")
    print_costs("Everyone, with one more mailbox", more := more_mail_costs(everyone, args.source))
    print(f"\nThat is {to_the_report(more) / first_run:.1%} of the first run.")


if __name__ == "__main__":
    main()
