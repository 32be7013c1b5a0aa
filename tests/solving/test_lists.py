"""Coloring with lists, against brute force."""

import copy
import itertools
import math

import networkx as nx
import numpy as np
import pytest

from planted import Graph, lower_bound, read_solution, recover, solve, verify, write_solution
from planted.checker.lists import Lists
from planted.solving import NoSolution

PATH = nx.path_graph("abc")
SLOTS = {"a": "Mon 9:00", "b": ["Mon 9:00", "Tue, late"], "c": "Wed"}


def fewest_colors(graph, lists):
    """The fewest different colors that keep the lists, or infinity."""
    palette = sorted({color for colors in lists.values() for color in colors})
    best = math.inf

    def extend(coloring):
        nonlocal best
        if len(used := set(coloring)) >= best:
            return
        if (v := len(coloring)) == len(graph):
            best = len(used)
            return
        for color in lists.get(v, {*palette, *used, ("new", v)}):
            if all(coloring[u] != color for u in graph[v] if u < v):
                extend([*coloring, color])

    extend([])
    return best


def small_problems(count):
    rng = np.random.default_rng(5)
    for seed in range(count):
        n, size, longest = int(rng.integers(1, 9)), int(rng.integers(1, 7)), int(rng.integers(1, 4))
        graph = nx.gnp_random_graph(n, rng.uniform(0.2, 0.8), seed=seed)
        listed = [0, *np.flatnonzero(rng.random(n) < rng.choice([0.4, 1])).tolist()]
        yield graph, {v: rng.permutation(size)[: rng.integers(longest) + 1].tolist() for v in listed}


def keeps(graph, lists, coloring):
    return all(coloring[u] != coloring[v] for u, v in graph.edges) and all(coloring[v] in lists[v] for v in lists)


def test_solve_and_bound_agree_with_brute_force():
    kinds = set()
    for graph, lists in small_problems(150):
        fewest, solution = fewest_colors(graph, lists), solve(graph, lists=lists)
        bound = lower_bound(graph, lists=lists)
        assert solution.lower_bound == bound.lower_bound == min(fewest, len(graph) + 1)
        assert verify(graph, bound.certificate, lists=lists)
        verdict = verify(graph, solution, lists=lists)
        if fewest == math.inf:
            assert (solution.feasible, solution.labels, solution.stopped_by) == (False, None, "infeasible")
            assert verdict.reason == "no proper coloring keeps the lists"
            assert fewest_colors(graph, {v: lists[v] for v in solution.obstacle}) == math.inf
        else:
            assert keeps(graph, lists, solution.coloring)
            assert (len(set(solution.labels)), solution.colors, verdict.optimal) == (fewest, fewest, True)
        kinds.add(None if fewest == math.inf else np.sign(fewest - len(solution.palette)))
    assert kinds == {None, -1, 0, 1}


def test_a_goal_is_reached_or_refuted():
    for graph, lists in small_problems(40):
        fewest = fewest_colors(graph, lists)
        for q in (2, 3, 9):
            assert lower_bound(graph, q, lists=lists).refuted == (fewest > q)
            solution = solve(graph, q, lists=lists)
            assert solution.stopped_by == ("infeasible" if fewest == math.inf else "refuted" if fewest > q else "goal")


def test_no_proof_about_an_anchored_graph_claims_too_much():
    for graph, lists in small_problems(60):
        fewest, held = fewest_colors(graph, lists), Lists.of(Graph.from_numpy(nx.to_numpy_array(graph)), lists)
        for colors in range(len(graph) + 1):
            needed = solve(anchored := held.anchored(colors)).lower_bound
            assert (needed <= max(colors, len(held.palette))) == (fewest <= colors)
            assert held.bound(colors, np.arange(anchored.n), needed) <= fewest


@pytest.mark.parametrize("n", [1, 7, 63, 64, 65, 510])
def test_both_storages_get_the_same_anchors(n):
    dense, sparse = (Graph.from_numpy(nx.to_numpy_array(nx.gnp_random_graph(n, 0.1, seed=n))) for _ in range(2))
    sparse.sparse = True
    lists = {v: [v % 5, v % 3] for v in range(0, n, 2)}
    for colors in (0, 2, 9):
        assert Lists.of(dense, lists).anchored(colors) == Lists.of(sparse, lists).anchored(colors)


def test_a_certificate_binds_to_its_lists():
    certificate = solve(PATH, lists=SLOTS).certificate
    assert verify(PATH, certificate, lists=SLOTS).reason.endswith("that keeps the lists has at least 3 colors")
    assert "no lists are given" in verify(PATH, certificate).reason
    looser = SLOTS | {"c": ["Wed", "Mon 9:00"]}
    assert "other lists" in verify(PATH, certificate, lists=looser).reason
    rehashed = copy.deepcopy(certificate)
    rehashed["lists"]["sha256"] = solve(PATH, lists=looser).certificate["lists"]["sha256"]
    assert not verify(PATH, rehashed, lists=looser)
    plain = certificate | {"quantity": "chromatic_number"}
    for forged in (plain, {key: plain[key] for key in plain.keys() - {"lists"}}, certificate | {"lower_bound": 4}):
        assert not verify(PATH, forged, lists=SLOTS)
        assert not verify(PATH, forged)


def test_a_certificate_survives_another_order_of_a_symmetric_graph():
    lists = {"a": 1, "b": 1, "c": [1, 2]}
    solution = solve(nx.complete_graph("abc"), lists=lists)
    assert solution.obstacle == ("a", "b")
    for order in itertools.permutations("abc"):
        assert verify(nx.complete_graph(order), solution, lists=dict(reversed(lists.items())))


@pytest.mark.parametrize("suffix", ["sol", "csv", "tsv", "json"])
@pytest.mark.parametrize("colors", [("Mon 9:00", "Tue, late", "=Wed"), (0, 5, 9), (3, 1, 2), (10**9, 7, "x")])
def test_colors_keep_their_names(tmp_path, suffix, colors):
    lists = {"a": colors[0], "b": colors[:2], "c": colors[2]}
    solution, path = solve(PATH, lists=lists), tmp_path / f"found.{suffix}"
    assert solution.labels.tolist() == list(colors)
    write_solution(solution, path)
    for claim in (path, read_solution(path, PATH), solution.coloring, solution.labels):
        assert verify(PATH, claim, lists=lists).reason == "a proper coloring with 3 colors, within the lists"
        assert verify(PATH, claim, lists=lists | {"c": colors[0]}).reason.startswith("vertex c has the color")
        assert solve(PATH, 3, lists=lists, start=claim).found_by == "the given start"


def test_vertices_without_a_list_may_take_new_colors():
    triangle = nx.complete_graph("abc")
    assert set(recover(triangle, lists={"a": 2}).labels) == {1, 2, 3}
    assert set(solve(triangle, lists={"a": "Mon"}).labels) == {"Mon", "extra 1", "extra 2"}
    start = {"a": "Mon", "b": "Fri", "c": "Sat"}
    assert solve(triangle, lists={"a": "Mon"}, start=start).coloring == start


def test_an_open_question_is_not_called_impossible():
    graph = nx.gnp_random_graph(200, 0.5, seed=1)
    solution = solve(graph, lists=dict.fromkeys(graph, range(22)), time_limit=0)
    assert isinstance(solution, NoSolution)
    assert (solution.feasible, solution.optimal, solution.stopped_by) == (None, False, "time_limit")


def test_a_sparse_graph_keeps_its_lists():
    graph, rng = nx.gnm_random_graph(5000, 12_000, seed=1), np.random.default_rng(1)
    lists = {v: rng.permutation(8)[:4].tolist() for v in range(0, 5000, 2)}
    solution = solve(graph, 7, lists=lists)
    assert solution.colors <= 7
    assert keeps(graph, lists, solution.coloring)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lists": {"z": 1}}, "no vertex 'z'"),
        ({"lists": {"b": []}}, "vertex b has an empty list"),
        ({"lists": {"b": -1}}, "vertex b has the color -1"),
        ({"lists": {"a": 1, "b": "1"}}, "vertex b has the color '1'"),
        ({"lists": SLOTS, "cliques": True}, "cannot go with cliques"),
        ({"lists": SLOTS, "method": "bp"}, "method must be one of"),
        ({"lists": SLOTS, "start": {"a": "Wed", "b": "Mon 9:00", "c": "Wed"}}, "vertex a has the color Wed"),
    ],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        solve(PATH, **options)
