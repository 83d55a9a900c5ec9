import numba
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, f1_score, normalized_mutual_info_score

from stages import brokers as stage
from tag_case.runtime.workspace import PARAMS, Dataset
from tag_core.base.store import read_notes, read_table
from tag_core.brokers import threads
from tag_core.brokers.detect import find_brokers
from tag_core.brokers.settings import PAPER, BrokerSettings
from tag_core.brokers.threshold import automatic_threshold
from tag_core.graph.network import LINKS, MAIL, PEOPLE, Network, tally

DEFAULT = BrokerSettings()
FORMS = [DEFAULT, PAPER, BrokerSettings(form="dense")]
SCHEMA = pa.schema(
    {
        "broker_score": pa.float64(),
        "broker": pa.bool_(),
        "community": pa.int32(),
        "communities": pa.list_(pa.int32()),
    }
)


@pytest.mark.parametrize("settings", [*FORMS[::2], PAPER.model_copy(update={"parts": 4})])
@pytest.mark.parametrize(("size", "links"), [(5, 1), (10, 3), (10, 10)])
def test_a_node_joined_to_four_cliques_scores_near_four(cliques, settings, size, links):
    *members, broker = find_brokers(cliques(size, links), settings).table().to_pylist()
    assert broker["broker_score"] == pytest.approx(4, abs=0.3)
    assert broker["broker"]
    assert (
        sorted(broker["communities"]) == sorted({member["community"] for member in members}) == [0, 1, 2, 3]
    )
    assert [member["broker_score"] for member in members] == pytest.approx([1] * len(members), abs=0.1)
    assert not any(member["broker"] for member in members)


def test_several_brokers_in_a_small_graph_are_all_flagged(cliques):
    assert list(np.flatnonzero(find_brokers(cliques(8, 1, brokers=4), DEFAULT).flagged)) == [32, 33, 34, 35]


def test_a_brokers_only_contact_is_no_broker(cliques):
    graph = cliques(10, 3).toarray()
    graph = np.pad(graph, (0, 1))
    graph[-1, -2] = 1
    found = find_brokers(sparse.csr_array(graph), DEFAULT)
    assert found.flagged[-2]
    assert found.scores[-1] == 1


def test_communities_of_very_different_sizes(planted):
    graph, groups = planted([30] * 30 + [150] * 10 + [600] * 3, 40)
    found = find_brokers(graph, DEFAULT)
    assert adjusted_rand_score(groups[groups >= 0], found.community[groups >= 0]) > 0.95
    assert f1_score(groups < 0, found.flagged) > 0.95
    listed = found.table()["communities"][-1].as_py()
    assert list(found.ties[[-1]].toarray()[0, listed]) == sorted(found.ties[[-1]].data, reverse=True)[:8]


def test_a_graph_without_brokers_has_few_flags(planted):
    assert find_brokers(planted([100] * 30, 0)[0], DEFAULT).flagged.mean() < 0.02


@pytest.mark.parametrize("settings", FORMS)
@given(people=st.integers(0, 14), data=st.data())
def test_any_small_graph_gives_finite_scores(settings, people, data):
    person = st.integers(0, max(people - 1, 0))
    pairs = data.draw(st.lists(st.tuples(person, person), max_size=5 * people))
    ends = np.array(pairs, int).reshape(-1, 2)
    found = find_brokers(tally(*ends.T, (people, people)), settings)
    alone = ~np.isin(np.arange(people), ends[ends[:, 0] != ends[:, 1]])
    assert found.table().schema == SCHEMA
    assert np.isfinite([*found.scores, found.threshold]).all()
    assert (found.scores[alone] == 0).all()
    assert (found.community[alone] == -1).all()
    assert (found.scores[~alone] >= 1).all()


@pytest.mark.parametrize("shape", ["complete", "star", "pairs"])
def test_graphs_with_nothing_to_broker(shape):
    people = np.arange(400)
    graph = {
        "complete": sparse.csr_array(np.ones((400, 400))),
        "star": tally(people, people * 0, (400, 400)),
        "pairs": tally(people, people ^ 1, (400, 400)),
    }[shape]
    found = find_brokers(graph, DEFAULT)
    assert (found.scores == 1).all()
    assert not found.flagged.any()


def test_direction_weights_self_loops_and_isolated_people_change_nothing(planted):
    graph, _ = planted([50] * 8, 4)
    padded = sparse.block_diag([[[3]], 7 * graph.T + sparse.eye_array(404), [[0]]], format="csr")
    plain, dressed = (find_brokers(sparse.csr_array(each), DEFAULT) for each in (graph, padded))
    np.testing.assert_array_equal(dressed.scores, [0, *plain.scores, 0])


@pytest.mark.parametrize("settings", FORMS[:2])
def test_scores_depend_on_the_seed_and_not_on_the_thread_count(planted, monkeypatch, settings):
    graph, _ = planted([60] * 20, 10)
    monkeypatch.setattr(threads, "BLOCK", 50)
    scores = []
    for count, seed in (1, 0), (5, 0), (5, 1):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", count)
        scores.append(find_brokers(graph, settings.model_copy(update={"seed": seed})).scores.tobytes())
    assert scores[0] == scores[1] != scores[2]


@pytest.mark.parametrize("typical", [0.2, 0.5, 1.5])
def test_the_threshold_follows_the_ordinary_scores(typical):
    random = np.random.default_rng(0)
    ordinary, brokers = 1 + typical * random.uniform(0.5, 1.5, 5000), 1 + typical * random.uniform(8, 40, 50)
    assert ordinary.max() < automatic_threshold(np.append(ordinary, brokers)) < brokers.min()
    assert automatic_threshold(ordinary) > ordinary.max()


def test_real_mail_gives_its_departments_and_few_well_connected_brokers(shared):
    folder = shared / "email_eu_core"
    graph = tally(*np.loadtxt(folder / "email-Eu-core.txt", int).T, (1005, 1005))
    departments = np.loadtxt(folder / "email-Eu-core-department-labels.txt", int)[:, 1]
    found = find_brokers(graph, DEFAULT)
    assert normalized_mutual_info_score(departments, found.community) > 0.6
    assert 5 < found.flagged.sum() < 60
    assert (graph + graph.T).sign().sum(axis=1)[found.flagged].min() > 5


def test_the_stage_writes_a_row_per_person_and_the_threshold(cliques, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    PARAMS.write_text("brokers: {threshold: 2.5}")
    dataset, ends = Dataset("case"), cliques(6, 2).tocoo()
    people = pa.table({field.name: pa.nulls(26, field.type) for field in PEOPLE})
    links = pa.table([ends.row, ends.col, ends.row * 0], schema=LINKS)
    Network(people, MAIL.empty_table(), links).save(dataset.data("graph"))
    stage.main("case")
    assert read_table(dataset.data("brokers.parquet"))["broker"].to_pylist() == [False] * 24 + [True, False]
    assert read_notes(dataset.data("brokers.parquet"))["threshold"] == "2.5"
    assert "26 people in 4 communities; 1 scoring over 2.50" in capsys.readouterr().out
