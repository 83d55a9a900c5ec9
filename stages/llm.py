"""Have a language model rate everyone. Nothing is sent anywhere unless the detector is llm."""

from tag_case.runtime.approved_llm import approved_llm
from tag_case.runtime.params import param
from tag_case.runtime.running import printable
from tag_case.runtime.workspace import LOCAL, Dataset
from tag_core.base.store import write_table
from tag_core.llm.schema import NOTHING_TO_RATE, RATINGS
from tag_core.rank.detectors import VIEWS_OF, DetectorName

LISTED = 10


def main(name: str) -> None:
    dataset = Dataset(name)
    output = dataset.data("llm.parquet")
    if "llm" not in VIEWS_OF[param(DetectorName, "detector")]:
        write_table(output, RATINGS.empty_table())
        return

    import numpy as np

    from tag_core.graph.network import Network
    from tag_core.llm.rating import rate_people, rating_cost

    network, settings = Network.load(dataset.data("graph")), approved_llm()
    everyone = np.arange(len(network))
    ratings, sent = rate_people(
        network, dataset.data("messages.parquet"), everyone, settings, LOCAL / "answers.sqlite"
    )
    write_table(output, ratings, {"model": str(settings.model)})
    cost = rating_cost(ratings)
    print(
        f"Rated {len(network):,} people, and sent {sent:,} prompts for that. All the answers took "
        f"{cost['prompt_tokens']:,} + {cost['answer_tokens']:,} tokens and {cost['seconds']:,.0f} s."
    )
    if cost["unusable"] or cost["without_text"]:
        print(
            f"{cost['unusable']:,} answers were unusable, and {cost['without_text']:,} people have no text. "
            f"They get the median score; the column `problem` of {output} lists them all."
        )
    unusable = [row for row in ratings.to_pylist() if row["problem"] not in (None, NOTHING_TO_RATE)]
    for row in unusable[:LISTED]:
        print(printable(f"{row['person']}: {row['problem']}"))
