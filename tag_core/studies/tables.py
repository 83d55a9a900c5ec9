"""A study's record as Markdown tables, with the paper's figures beside ours."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tag_core.studies import published
from tag_core.studies.published import FIGURES

Record = dict[str, Any]


def markdown(name: str, record: Record, plot: str) -> str:
    kind = "synthetic data" if record["synthetic"] else "real data"
    parts = [
        f"## {name} ({kind})",
        f"{record['people']:,} people, {record['subjects']} subjects and {record['texts']:,} distinct texts. "
        f"Each figure is the mean ± standard deviation over {record['seeds']} seeds.",
        "### Table 2: detection",
        _table(
            ["System", "Run on", "PR-AUC at 5%", "95% interval", "TPR", "FPR", "Guarantee"],
            _detection(record),
        ),
        "\n".join(f"- {note}" for note in _notes(record)),
        "### Table 3: size",
        _table(["Model", "Parameters", "MB", "The paper's", "Parameters", "MB"], _sizes(record)),
        "### Table 4: throughput",
        _table(
            [
                "Model",
                "Timed on",
                "Per second",
                "Per CPU second",
                "CPU hours for all",
                "The paper's",
                "Per second",
                "Hours",
            ],
            _throughput(record),
        ),
        "### Table 5: seconds to train, and to score everyone",
        _table(
            ["Model", "Training", "CPU", "Inference", "CPU", "The paper's", "Training", "Inference"],
            _times(record),
        ),
        "### Embedding size",
        f"![Detection by embedding size, on {kind}]({plot})",
    ]
    return "\n\n".join(parts) + "\n"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *([*row, *[""] * (len(heads) - len(row))] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _systems(record: Record) -> dict[str, tuple[str, str]]:
    """Each row's name, and what it ran on."""
    costs, systems = record["costs"], {}
    small = costs["small"]["name"]
    if llm := costs.get("llm"):
        systems["llm"] = f"LLM: {llm['name']}", f"subjects and {llm['people'] - record['subjects']:,} others"
    if large := costs.get("large"):
        subset = f"{large['embedded']:,} texts" if large["embedded"] < record["texts"] else "all"
        systems |= {f"large_{key}": (f"{large['name']}, {key.upper()}", subset) for key in ("gcn", "hgcn")}
        systems["small_subset"] = f"{small}, HGCN", subset
    systems |= {f"small_{key}": (f"{small}, {key.upper()}", "all") for key in ("gcn", "hgcn")}
    systems["literal"] = f"{small}, HGCN, literal form", "all"
    systems["nearby"] = f"{small}, trained to predict ties", "all"
    systems["default"] = "**Default detector**", "all"
    systems["in_degree"] = "In-degree", "all"
    return {key: system for key, system in systems.items() if key in record["rows"]}


def _detection(record: Record) -> Iterator[list[str]]:
    theirs = published.DETECTION.get(record["paper"], {})
    for key, system in _systems(record).items():
        row = record["rows"][key]
        area, *at_cut = (_spread(row[figure], row[f"{figure}_std"]) for figure in FIGURES)
        interval = f"{row['pr_auc_at_5pct_low']:.2f} to {row['pr_auc_at_5pct_high']:.2f}"
        yield [*system, area, interval, *(at_cut if row["epsilon"] < 1 else ["", "", "none"])]
        if (name := published.NAMES.get(key)) in theirs:
            area, *at_cut = (f"*{_spread(*figure)}*" for figure in theirs[name])
            yield [f"*The paper's {name}*", "*its own data*", area, "", *at_cut]


def _spread(mean: float, deviation: float) -> str:
    return f"{mean:.2f} ± {deviation:.2f}"


def _notes(record: Record) -> Iterator[str]:
    costs, settings = record["costs"], record["autoencoder"]
    if record["paper"] == "criminal" and record["synthetic"]:
        yield "The real Ali Baba data was not run. A generated network stands in, so figures do not compare."
    if not (large := costs.get("large")):
        yield "No large encoder was run, neither Mistral-7B nor a stand-in."
    elif "mistral-7b" not in large["name"].lower():
        yield f"Mistral-7B was not run. {large['name']} stands in."
    if "small_subset" in record["rows"]:
        share = large["embedded"] / record["texts"]
        yield f"Rows on a subset of texts have the whole graph, and a random {share:.1%} of the texts."
    if not (llm := costs.get("llm")):
        yield "No LLM was run, neither GPT-4o mini nor a stand-in."
    else:
        if "gpt-4o-mini" not in llm["name"].lower():
            yield f"GPT-4o mini was not run. {llm['name']} stands in."
        yield (
            f"With a budget of {llm['token_budget']:,} tokens a person, the LLM read "
            f"{llm['prompt_tokens']:,} tokens and wrote {llm['answer_tokens']:,}. "
            f"Unusable answers: {llm['unusable']:,}. People without text: {llm['without_text']:,}."
        )
    yield (
        f"GCN and HGCN have the {settings['form']} form, {settings['pooling']} pooling, size "
        f"{settings['size']} and {settings['epochs']} epochs. They see no subject. Known subjects guide "
        "the default and the network that predicts ties."
    )
    if any(record["rows"][key]["epsilon"] == 1 for key in _systems(record)):
        yield "A guarantee of none means that no cut could be certified, so there is no TPR or FPR at one."


def _sizes(record: Record) -> Iterator[list[str]]:
    costs = record["costs"]
    both = {figure: costs["small"][figure] + costs["hgcn"][figure] for figure in ("parameters", "bytes")}
    costs = costs | {"tag": both | {"name": f"{costs['small']['name']} and HGCN"}}
    for key, theirs in published.SIZES.items():
        if cost := costs.get(key):
            yield [
                cost.get("name", key.upper()),
                f"{cost['parameters']:,}",
                f"{cost['bytes'] / 1e6:,.2f}",
                *theirs,
            ]


def _throughput(record: Record) -> Iterator[list[str]]:
    costs = record["costs"]
    for key in ("small", "large"):
        if cost := costs.get(key):
            clock, cpu = (cost["seconds"][kind] / cost["texts"] for kind in ("clock", "cpu"))
            figures = map(_rounded, (1 / clock, 1 / cpu, cpu * record["texts"] / 3600))
            yield [cost["name"], f"{cost['texts']:,} texts", *figures, *published.THROUGHPUT[key]]
    if llm := costs.get("llm"):
        rate = _rounded((asked := llm["people"] - llm["without_text"]) / llm["seconds"])
        yield [f"LLM: {llm['name']}", f"{asked:,} people", rate, "", "", *published.THROUGHPUT["llm"]]


def _times(record: Record) -> Iterator[list[str]]:
    costs = record["costs"]
    for key in ("hgcn", "gcn"):
        seconds = (costs[key][step][kind] for step in ("training", "inference") for kind in ("clock", "cpu"))
        yield [key.upper(), *map(_rounded, seconds), *published.TIMES[key]]
    if llm := costs.get("llm"):
        everyone = _rounded(llm["seconds"] * record["people"] / llm["people"])
        scaled = ", scaled from its subset" if llm["people"] < record["people"] else ""
        yield [f"LLM: {llm['name']}{scaled}", "", "", everyone, "", *published.TIMES["llm"]]


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
