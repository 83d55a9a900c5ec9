import numpy as np
import pyarrow as pa
import pytest
import yaml

from stages import embed, llm, study, tables, texts
from tag_case.results.inputs import plain_evidence
from tag_case.runtime.approval import approve
from tag_case.runtime.params import load_params, validated
from tag_case.runtime.workspace import LOCAL, PIPELINE, Dataset
from tag_case.setup.schema import Params
from tag_core.base.errors import TagError
from tag_core.base.store import read_json, read_table, write_table
from tag_core.centrality.measures import centralities
from tag_core.centrality.settings import CentralitySettings
from tag_core.embed.settings import EmbedSettings
from tag_core.studies.subsets import drawn, on_texts
from tag_core.studies.tables import markdown
from tag_core.train import fitting
from tests.llm.mock import network_of, serving

PEOPLE, SUBJECTS = 120, 12
CASE = Dataset("case")


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    """The folder, the fits and the requests of a study in which subjects write to each other of bribes."""
    folder, rng, fits = tmp_path_factory.mktemp("case"), np.random.default_rng(0), []
    mail = [(n, [(n + 1) % SUBJECTS], f"the bribe {n}") for n in range(SUBJECTS)]
    mail += [(n % PEOPLE, [(n + int(rng.integers(1, PEOPLE))) % PEOPLE], f"lunch {n}") for n in range(300)]
    real_fit = fitting.fit

    def fit(evidence, settings, seed, normal):
        fits.append((evidence, settings, normal))
        return real_fit(evidence, settings, seed, normal)

    with pytest.MonkeyPatch.context() as patch, serving() as server:
        patch.chdir(folder)
        patch.setattr(fitting, "fit", fit)
        network, _ = network_of(CASE.data(""), PEOPLE, mail)
        write_table(CASE.data("centrality.parquet"), centralities(network, CentralitySettings()))
        write_table(CASE.data("brokers.parquet"), pa.table({"broker_score": np.zeros(PEOPLE)}))
        write_table(CASE.data("pretrained.parquet"), pa.table({"score": np.zeros(0)}))
        labels = "".join(f"p{n:03}@x.example,1\n" for n in range(SUBJECTS))
        (folder / "labels.csv").write_text(f"person,label\n{labels}")
        entry = {"dataset": "case", "labels": "labels.csv", "paper": "criminal", "seeds": 2, "sizes": [4, 8]}
        params = load_params(PIPELINE / "params.yaml") | {
            "datasets": {"case": {"synthetic": True}},
            "embed": {"model": "hashed"},
            "train": {"autoencoder": {"size": 8, "epochs": 2}, "ties": {"steps": 5}},
            "llm": server.settings().model_dump(),
            "studies": {"one": entry | {"large": {"model": "hashed"}, "large_texts": 50, "llm_others": 30}},
        }
        (folder / "params.yaml").write_text(yaml.safe_dump(params))
        LOCAL.mkdir()
        approve(folder, "llm.endpoint", params["llm"]["endpoint"])
        for stage in (texts, embed, llm):
            stage.main("case")
        study.main("one")
        tables.main("one")
    return folder, fits, server.seen


def test_each_row_trains_its_own_system_and_never_on_a_subject(done):
    _, fits, _ = done
    systems = [(int(e.text_rows.max()) + 1, s.geometry, s.form, s.pooling, s.size) for e, s, _ in fits]
    assert set(systems) == {
        (50, "euclidean", "fixed", "sum", 8),
        (50, "hyperbolic", "fixed", "sum", 8),
        (312, "euclidean", "fixed", "sum", 8),
        (312, "hyperbolic", "fixed", "sum", 8),
        (312, "hyperbolic", "paper", "mean", 8),
        (312, "hyperbolic", "fixed", "sum", 4),
    }
    assert all(normal.min() >= SUBJECTS for *_, normal in fits)


def test_the_llm_is_sent_its_subset_alone_and_judged_on_it(done):
    folder, _, requests = done
    record = read_json(folder / "metrics/studies/one.json")
    assert len(requests) == SUBJECTS + 30 and record["costs"]["llm"]["prompt_tokens"] == 4200
    assert record["rows"]["llm"]["roc_auc"] == 1 > record["rows"]["in_degree"]["roc_auc"]


def test_the_page_says_what_ran_on_what_and_holds_no_mail(done):
    outputs = done[0] / "metrics/studies"
    page = (outputs / "one.md").read_text()
    for words in (
        "(synthetic data)",
        "over 2 seeds",
        "| LLM: m | subjects and 30 others | 1.00 ± 0.00 |",
        "| hashed, HGCN | 50 texts |",
        "| *The paper's TAG* | *its own data* | *0.62 ± 0.07* |",
        "Mistral-7B was not run. hashed stands in",
        "GPT-4o mini was not run. m stands in",
        "Ali Baba data was not run",
    ):
        assert words in page
    both = page + (outputs / "one.json").read_text()
    assert "bribe" not in both and "x.example" not in both
    assert (outputs / "one.png").read_bytes().startswith(b"\x89PNG")


def test_rows_that_were_not_run_or_not_certified_show_no_figure(done):
    record = read_json(done[0] / "metrics/studies/one.json") | {"paper": None}
    for part in ("rows", "costs"):
        record[part] = {
            k: v for k, v in record[part].items() if not k.startswith(("llm", "large", "small_s"))
        }
    record["rows"]["default"]["epsilon"] = 1.0
    page = markdown("one", record, "one.png")
    assert "No LLM was run" in page and "No large encoder was run" in page and "its own data" not in page
    assert next(line for line in page.splitlines() if "**Default" in line).endswith("|  |  | none |")


def test_a_subset_of_texts_keeps_each_mail_with_its_own_vector(done, monkeypatch, tmp_path):
    monkeypatch.chdir(done[0])
    whole, table = plain_evidence(CASE), read_table(CASE.data("texts.parquet"))
    part = on_texts(
        whole, table, drawn(table["text"], 40), EmbedSettings(model="hashed"), tmp_path / "memory"
    )
    kept = part.text_rows >= 0
    own, full = (np.vstack(list(each.vector_blocks()))[each.text_rows[kept]] for each in (part, whole))
    assert kept.sum() == 40 and np.array_equal(own, full)


def test_a_draw_does_not_depend_on_order_or_grow_by_reshuffling():
    items = [f"text {n}" for n in range(200)]

    def chosen(items, count):
        return {items[place] for place in drawn(pa.chunked_array([items]), count)}

    assert chosen(items, 20) == chosen(items[::-1], 20) < chosen(items, 30)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"studies": {"s": {"dataset": "nowhere", "labels": "l.csv"}}}, "names the dataset nowhere"),
        ({"studies": {"s": {"dataset": "criminal", "labels": "l.csv", "llm_others": 9}}}, "llm.endpoint"),
        ({"detector": "llm"}, "llm.endpoint"),
    ],
)
def test_what_cannot_run_is_refused_before_any_stage(changes, words):
    with pytest.raises(TagError, match=words):
        validated(Params, load_params(PIPELINE / "params.yaml") | changes)
