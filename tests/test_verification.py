import json
from itertools import combinations
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import find_cliques, read_solution, solve, verify, write_solution
from planted.checker.certificates import make_certificate
from planted.formats.claims import labels_for
from planted.graph import as_graph

TRIANGLE = nx.Graph([("a", "b"), ("b", "c"), ("c", "a")])
CERTIFICATE = make_certificate(as_graph(TRIANGLE), "chromatic_number", 3, "clique", {"kind": "clique"})


@given(st.lists(st.integers(0, 4), min_size=1, max_size=6), st.integers(0, 99), st.booleans())
def test_every_form_of_a_partition_gets_the_verdict_of_brute_force(labels, seed, cliques):
    graph = nx.relabel_nodes(nx.gnp_random_graph(len(labels), 0.5, seed), lambda v: (v, "x"))
    coloring = dict(zip(graph, labels, strict=True))
    right = all(graph.has_edge(u, v) == cliques for u, v in combinations(graph, 2) if coloring[u] == coloring[v])
    sets = [{v for v in graph if coloring[v] == label} for label in set(labels)]
    for claim in (labels, np.array(labels, float), dict(reversed(coloring.items())), sets, pd.Series(coloring)):
        assert verify(graph, claim, cliques=cliques).valid == right


def test_a_partition_must_cover_the_graph_once():
    for claim in ({"a": 0, "b": 1}, [{"a"}, {"b"}], [0, 1, -1], [0, 1], [{"a"}, {"b"}, {"c"}, {"a"}], {"z": 0}):
        assert not verify(TRIANGLE, claim)
    assert verify(TRIANGLE, [{"a"}, {"b"}], partial=True)
    assert verify(TRIANGLE, {"a", "b"}, cliques=True).reason == "a clique of size 2"
    assert "--cliques" in verify(TRIANGLE, [0, 0, 0]).reason
    with pytest.raises(ValueError, match="expected labels"):
        verify(TRIANGLE, None)


def test_all_parts_of_a_result_are_checked():
    assert verify(TRIANGLE, SimpleNamespace(labels=np.arange(3), certificate=CERTIFICATE)).reason.count(";") == 1
    assert not verify(TRIANGLE, SimpleNamespace(labels=np.zeros(3, int), certificate=CERTIFICATE))
    assert not verify(TRIANGLE, SimpleNamespace(labels=np.arange(3), certificate=CERTIFICATE | {"lower_bound": 4}))
    assert verify(TRIANGLE, SimpleNamespace(sets=[{"a", "c"}], independent=False))
    assert not verify(TRIANGLE, SimpleNamespace(sets=[{"a", "c"}], independent=True))


def test_a_damaged_certificate_is_refused(tmp_path):
    (path := tmp_path / "proof").write_text(text := json.dumps(CERTIFICATE))
    assert verify(TRIANGLE, path) and verify(TRIANGLE, CERTIFICATE)
    for key in CERTIFICATE.keys() - {"method"}:
        path.write_text(json.dumps({other: value for other, value in CERTIFICATE.items() if other != key}))
        assert not verify(TRIANGLE, path)
    for length in range(1, len(text), 7):
        path.write_text(text[:length])
        with pytest.raises(ValueError, match="cut off"):
            verify(TRIANGLE, path)


def test_optimal_needs_a_solution_and_a_bound_on_the_same_quantity():
    assert verify(TRIANGLE, [0, 1, 2], CERTIFICATE).optimal and verify(TRIANGLE, solve(TRIANGLE)).optimal
    assert not verify(TRIANGLE, [0, 1, 2]).optimal and not verify(TRIANGLE, CERTIFICATE).optimal
    three_cliques = verify(TRIANGLE, [0, 1, 2], CERTIFICATE, cliques=True)
    assert three_cliques.valid and not three_cliques.optimal
    paw = nx.Graph(["ab", "bc", "ca", "cd"])
    proof = solve(paw).certificate
    assert not verify(paw, [{"a"}, {"b"}, {"c"}], proof, partial=True).optimal
    assert verify(paw, solve(paw, cliques=True)).optimal
    found = find_cliques(paw)
    assert verify(paw, found).optimal and not verify(paw, {"a", "b"}, found.certificate, cliques=True).optimal


@pytest.mark.parametrize("name", [int, "v{}".format])
def test_results_go_by_name(tmp_path, name):
    first = nx.relabel_nodes(nx.gnp_random_graph(12, 0.4, seed=1), name)
    second = nx.Graph()
    second.add_nodes_from(list(first)[5:] + list(first)[:5])
    second.add_edges_from(first.edges)
    solution = solve(first)
    assert verify(second, solution).optimal
    assert labels_for(as_graph(second), solution, "start").tolist() == [solution.coloring[v] for v in second]
    write_solution(solution, path := tmp_path / "s.json", graph=second)
    written = json.loads(path.read_text())
    assert dict(zip(written["names"], written["labels"], strict=True)) == solution.coloring
    assert verify(first, read_solution(path, second))
    with pytest.raises(ValueError, match=r"start .*no vertex"):
        labels_for(as_graph(nx.relabel_nodes(second, "w{}".format)), solution, "start")
