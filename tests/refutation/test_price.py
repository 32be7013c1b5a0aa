import itertools

import networkx as nx
import numpy as np
import pytest
from oracles import conflicts, from_networkx
from pysat.solvers import Solver
from refutation_oracles import random_graph, small_graphs
from scipy.optimize import linprog

from planted.checker.certificates import check_certificate, make_certificate
from planted.checker.set_lists import as_sets
from planted.graph import Graph
from planted.refutation.price import by_price, method, tree, weights
from planted.refutation.price.simplex import OPTIMAL, Basis, Simplex
from planted.refutation.price.swaps import by_swaps
from planted.refutation.price.symmetry import small_groups
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND
from planted.search.coloring.question import Question


def finish(steps):
    work = 0
    while True:
        try:
            work += next(steps)
        except StopIteration as end:
            return end.value, work


def ask(graph, colors, **budget):
    return finish(by_price(Question(graph, colors, np.full(graph.n, -1), np.empty(0, int), Budget(**budget), 0)))


def decide(graph, colors):
    """Whether the method colors the graph. Either answer must be checked."""
    answer, _ = ask(graph, colors)
    if isinstance(answer, dict):
        assert check_certificate(graph, make_certificate(graph, "chromatic_number", colors + 1, "price", answer))
        return False
    assert conflicts(graph, answer) == 0 and set(answer.tolist()) <= set(range(colors))
    return True


def colorable(graph, colors):
    clique = max(nx.find_cliques(nx.from_numpy_array(graph.to_numpy())), key=len)
    with Solver() as solver:
        solver.append_formula([[v * colors + c + 1 for c in range(colors)] for v in range(graph.n)])
        for (u, v), c in itertools.product(graph.edges().tolist(), range(colors)):
            solver.add_clause([-u * colors - c - 1, -v * colors - c - 1])
        return len(clique) <= colors and solver.solve([v * colors + c + 1 for c, v in enumerate(clique)])


def shuffled(graph):
    return graph.subgraph(np.random.default_rng(0).permutation(graph.n))


def queens(rows, columns):
    across, down = (abs(line[:, None] - line) for line in np.divmod(np.arange(rows * columns), columns))
    return shuffled(Graph.from_numpy(((across * down == 0) | (across == down)) & (across + down > 0)))


def test_every_small_graph_is_decided_rightly():
    for graph, least, _ in small_graphs():
        assert decide(graph, least)
        assert least < 2 or not decide(graph, least - 1)


@pytest.mark.parametrize("by_columns", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_answers_agree_with_clause_learning(seed, by_columns, monkeypatch):
    monkeypatch.setattr(tree, "_COVER_SHARE", 0)  # Graphs this small would otherwise never branch.
    if by_columns:
        monkeypatch.setattr(method, "_FEW_SETS", 0)
        monkeypatch.setattr(method, "WIDEST_GAP", 9)
        monkeypatch.setattr(weights, "WIDEST_GAP", 9)
    graph = random_graph(42, 0.3 + seed / 25, seed)
    least = next(colors for colors in itertools.count(1) if colorable(graph, colors))
    assert decide(graph, least)
    assert not decide(graph, least - 1)


@pytest.mark.parametrize(("side", "enough"), [(6, False), (7, True), (8, False), (9, False), (11, True), (12, True)])
def test_queens_need_the_known_colors(side, enough):
    assert decide(queens(side, side), side) == enough


def test_snarks_and_kneser_graphs_need_the_known_colors():
    assert not decide(from_networkx(nx.line_graph(nx.petersen_graph())), 3)
    assert not decide(from_networkx(nx.line_graph(nx.complete_graph(9))), 8)
    assert decide(from_networkx(nx.line_graph(nx.complete_graph(10))), 9)
    assert not decide(from_networkx(nx.kneser_graph(7, 2)), 4)
    assert decide(from_networkx(nx.kneser_graph(7, 2)), 5)


def test_a_sample_of_the_sets_gives_a_symmetric_coloring(monkeypatch):
    monkeypatch.setattr(method, "MAX_SETS", 100)
    assert decide(queens(12, 12), 12)


@pytest.mark.parametrize(("n", "p", "colors"), [(600, 0.9, 150), (400, 0.1, 10), (220, 0.5, 27)])
def test_hopeless_questions_are_given_up_early(n, p, colors):
    answer, work = ask(random_graph(n, p, 0), colors)
    assert answer is None and work < SECOND / 2


def test_the_answer_does_not_depend_on_the_workers_and_heeds_the_budget():
    graph = random_graph(170, 0.5, 0)
    assert ask(graph, 19, workers=1) == ask(graph, 19, workers=3)
    assert ask(graph, 19, time_limit=0) == (None, 0)


def test_a_tree_is_the_same_on_any_number_of_workers(monkeypatch):
    monkeypatch.setattr(tree, "_COVER_SHARE", 0)
    graph = random_graph(105, 0.5, 3)
    one, three = (ask(graph, 14, workers=workers) for workers in (1, 3))
    assert one == three and len(one[0]["tree"]) > 16
    assert check_certificate(graph, make_certificate(graph, "chromatic_number", 15, "price", one[0]))


@pytest.mark.parametrize("n", [6, 63, 64, 65])
def test_swaps_find_a_hidden_cover_and_no_smaller_one(n):
    rng, colors = np.random.default_rng(n), -(-n // 5)
    hidden = rng.permutation(n) % colors == np.arange(colors)[:, None]
    table = rng.permutation(np.vstack([hidden, rng.random((3 * n, n)).argsort(axis=1) < 4]))
    labels, _ = finish(by_swaps(as_sets(table), n, colors, 0, SECOND))
    assert labels.max() < colors and all(table[:, labels == color].all(axis=1).any() for color in range(colors))
    assert finish(by_swaps(as_sets(table), n, colors - 1, 0, SECOND / 100))[0] is None


@pytest.mark.parametrize("n", [1, 20, 63, 64, 65])
def test_the_simplex_method_agrees_with_scipy(n):
    table = np.random.default_rng(n).random((5 * n, n)) < 0.1
    table[np.arange(n), np.arange(n)] = True
    sets = as_sets(table)
    simplex = Simplex(sets, basis := Basis.first(n, sets.shape[1]))
    simplex.advance(n + 1.0, 10_000)
    assert simplex.status == OPTIMAL and (table @ basis.weights).max() < 1.0001
    assert basis.weights.sum() == pytest.approx(-linprog(-np.ones(n), table, np.ones(5 * n)).fun, rel=1e-4)


def test_groups_are_closed_and_keep_the_edges():
    graph = queens(6, 6)
    groups, _ = finish(small_groups(graph, np.random.default_rng(0)))
    assert {len(group) for group in groups} == {2, 4}
    for group in groups:
        assert all(graph.subgraph(image) == graph for image in group)
        assert len(np.unique(group[:, group].reshape(-1, graph.n), axis=0)) == len(group)
    assert finish(small_groups(random_graph(40, 0.5, 0), np.random.default_rng(0)))[0] == []
