import csv
import hashlib
import json
import re

import networkx as nx
import pytest

from stages import report
from tag_core.report.exports import MAX_CELL


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_everyone_is_ranked_with_ties_by_person(case):
    people = rows(case.report("people.csv"))
    assert list(people[0])[:6] == ["rank", "person", "addresses", "score", "verdict", "broker_score"]
    assert [row["rank"] for row in people] == [str(rank) for rank in range(1, 18)]
    names = [row["person"] for row in people]
    assert names[:5] == ["boss@x.com", "ann@x.com", "eve@x.com", "bob@x.com", "'=1+1@x.com"]
    assert names[5:] == sorted(names[5:])
    assert (people[0]["label"], people[1]["label"], people[1]["broker"]) == ("subject", "", "1")


@pytest.mark.parametrize("name", ["people.csv", "exhibits.csv", "skipped.csv"])
def test_no_cell_is_a_formula_or_holds_a_control_character(case, name):
    cells = [cell for row in rows(case.report(name)) for cell in row.values()]
    assert any(cell.startswith("'=") for cell in cells)
    assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell) or re.search("[\x1b\x9b\u202e]", cell)]


def test_exhibits_hold_the_whole_message(case):
    first = next(row for row in rows(case.report("exhibits.csv")) if row["subject"] == "Again")
    (message,) = [message for message in case.messages if message["message"] == first["message"]]
    assert (first["lead"], first["person"], first["part"]) == ("1", "ann@x.com", "received")
    assert (first["text"], first["to"]) == (message["text"], "ann@x.com")
    assert (first["date"], first["sources"]) == ("2024-02-11T12:00:00Z", message["sources"][0])


def test_graphml_holds_the_network(case):
    graph = nx.read_graphml(case.report("network.graphml"))
    nodes = {data["person"]: node for node, data in graph.nodes(data=True)}
    assert (len(graph), graph.number_of_edges()) == (17, case.findings().mail.network.counts.nnz)
    assert graph[nodes["boss@x.com"]][nodes["ann@x.com"]]["weight"] == 3
    assert graph[nodes["ann@x.com"]][nodes["boss@x.com"]]["weight"] == 1
    assert graph.nodes[nodes["eve@x.com"]]["label"].startswith("<script>")
    assert graph.nodes[nodes["boss@x.com"]]["known"] == "subject"


def test_limits_are_stated(made, tmp_path):
    messages = [made.message("a", ["b"], "Long", "x" * 50_000), made.message("c", ["b"])]
    case = made.make_case(tmp_path, messages, {"a": 2, "b": 1}, settings={"graphml_people": 2})
    assert list(nx.read_graphml(case.report("network.graphml")).edges) == [("1", "2")]
    assert rows(case.report("exhibits.csv"))[0]["text"] == "x" * MAX_CELL + " [cut: 18,000 more characters]"
    page = case.report("index.html").read_text(encoding="utf-8")
    assert "the 2 best-ranked people" in page
    assert "42,000 more characters" in page


def test_manifest_hashes_the_inputs_and_names_no_folder(case):
    text = case.report("manifest.json").read_text()
    manifest = json.loads(text)
    assert manifest["files"]["labels"]["sha256"] == hashlib.sha256(b"person,label\n").hexdigest()
    assert manifest["parameters"]["scope"]["domains"] == ["x.com"]
    assert manifest["versions"]["pyarrow"]
    assert str(case.root) not in text


def test_a_second_run_gives_the_same_bytes(case):
    before = {path: path.read_bytes() for path in case.report("").iterdir()}
    with case:
        report.main("case")
    assert len(before) == 7
    assert before == {path: path.read_bytes() for path in case.report("").iterdir()}
