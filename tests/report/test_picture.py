from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tag_core.report.charts.disk import geodesic, lay_out
from tag_core.report.charts.picture import RADIUS, around_leads


def hyperbolic_distances(points):
    room = 1 - (points**2).sum(axis=1)
    return np.arccosh(1 + 2 * ((points[:, None] - points) ** 2).sum(axis=-1) / np.outer(room, room))


def test_a_tree_keeps_its_distances_and_has_its_root_in_the_middle():
    wanted = nx.floyd_warshall_numpy(nx.balanced_tree(3, 2))
    points = lay_out(wanted)
    assert np.corrcoef(hyperbolic_distances(points).ravel(), wanted.ravel())[0, 1] > 0.95
    assert np.hypot(*points.T).argmin() == 0


@given(st.integers(1, 25), st.floats(0, 1), st.integers(0, 99))
def test_any_graph_stays_inside_the_disk(size, density, seed):
    points = lay_out(nx.floyd_warshall_numpy(nx.gnp_random_graph(size, density, seed)))
    assert (np.hypot(*points.T) < 1).all()


def test_an_arc_meets_the_rim_at_right_angles():
    start, end = np.array([0.5, 0]), np.array([0, 0.5])
    centre = np.array([1.25, 1.25])  # equally far from both, and from their mirror images in the rim
    assert np.isclose(geodesic(start, end), -np.linalg.norm(centre - start))
    assert geodesic(end, start) == -geodesic(start, end)
    assert geodesic(start, -start) == 0


def test_a_hairball_is_drawn_with_few_ties_and_room_for_names(made, tmp_path):
    people = [f"person.number.{number}" for number in range(70)]
    messages = [made.message(person, people[number + 1 :]) for number, person in enumerate(people)]
    picture = around_leads(made.make_case(tmp_path, messages, subjects=people[:25]).findings())
    assert [sum(dot.kind == kind for dot in picture.dots) for kind in ("lead", "subject")] == [30, 20]
    assert len(picture.dots) - 1 <= len(picture.arcs) <= 3 * len(picture.dots)
    assert all(np.hypot(dot.x, dot.y) < RADIUS for dot in picture.dots)
    assert all(abs(a.x - b.x) > 100 or abs(a.y - b.y) > 36 for a, b in combinations(picture.dots, 2))
