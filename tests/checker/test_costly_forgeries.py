"""Short certificates that ask for much work. The checker must refuse them, do without it, or stop when told to."""

import tracemalloc
from itertools import product

import networkx as nx
import numpy as np
import pytest
from clause_oracles import finish
from oracles import from_networkx
from refutation_oracles import random_graph
from strategies import both_storages

from planted.checker.certificates import check_certificate, make_certificate, make_list_certificate
from planted.checker.encoding import Encoding
from planted.checker.fields import Fields
from planted.checker.lists import Lists
from planted.checker.proofs import read_proof
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.effort import LONGEST_STEP


def cycle(n):
    return Graph.from_edges(n, np.column_stack((np.arange(n), np.roll(np.arange(n), 1))))


@pytest.mark.parametrize(("n", "complement"), [(3001, False), (3001, True), (300_001, True)])
def test_a_tower_is_checked_without_listing_the_edges_among_its_images(n, complement):
    """Each of these graphs has about n²/2 edges, and the tower is an odd cycle through all its vertices."""
    graph = Graph.from_edges(n, [(0, 3)]) if complement else Graph.from_edges(n, [(0, 3)]).complement()
    quantity = "clique_cover_number" if complement else "chromatic_number"
    order = [1, 0, *range(2, n)]
    genuine, forged = (
        make_certificate(graph, quantity, 3, "", {"kind": "cones", "layers": [n // 2], "images": images})
        for images in (order, sorted(order))
    )
    assert "not adjacent" in check_certificate(graph, forged).reason
    tracemalloc.start()
    try:
        assert check_certificate(graph, genuine)
        assert tracemalloc.get_traced_memory()[1] < 2**22 + 300 * n
    finally:
        tracemalloc.stop()


def test_a_tower_of_one_edge_holds_exactly_on_the_edges_in_both_storages():
    rng = np.random.default_rng(0)
    for reference, graph in both_storages((1, 63, 64, 65)):
        pairs = [(0, 0), *list(reference.edges)[:10], *rng.integers(graph.n, size=(20, 2)).tolist()]
        for (u, v), quantity in product(pairs, ("chromatic_number", "clique_cover_number")):
            certificate = make_certificate(graph, quantity, 2, "", {"kind": "cones", "layers": [], "images": [v, u]})
            joined = u != v and reference.has_edge(u, v) == (quantity == "chromatic_number")
            assert check_certificate(graph, certificate).valid == joined


def test_a_round_that_fixes_every_vertex_can_be_paused():
    encoding = Encoding(cycle(40_000), 1)
    assert max(finish(encoding.strike())[1]) < LONGEST_STEP
    assert encoding.fixed == [(v, 0) for v in range(40_000)] and not encoding.lists.any()


def test_the_check_of_many_cliques_can_be_paused():
    fields = {"kind": "price", "colors": 4, "weights": 0, "limit": 1, "tree": [-1, -1], "tree_weights": 0}
    fields["cliques"] = [0, 1, 2, 3] * 1999 + [0, 1, 2, 2]
    proof, budget = read_proof(random_graph(4, 1, 0), Fields(fields, "a proof"), upper=False), Budget()
    steps = proof.steps(budget)
    next(steps)
    budget.interrupt()
    assert not finish(steps)[0].proved
    with pytest.raises(ValueError, match="not a clique"):
        proof.check(Budget())


def test_a_certificate_cannot_ask_for_an_anchor_for_each_vertex():
    lists = Lists.of(cycle(5000), {0: ["red"]})
    certificate = make_list_certificate(lists, 5000, 0, "", {"kind": "clique", "vertices": [0]})
    assert "from 0 to 101" in check_certificate(lists.graph, certificate, lists=lists).reason


@pytest.mark.parametrize("n", [2, 3, 6])
def test_that_limit_leaves_room_for_a_true_bound(n):
    """A clique with a fixed vertex needs n colors, and the anchored graph for n − 1 shows it."""
    lists = Lists.of(from_networkx(nx.complete_graph(n)), {0: ["red"]})
    certificate = make_list_certificate(lists, n - 1, n, "", {"kind": "branch", "colors": n - 1, "first": 0})
    assert check_certificate(lists.graph, certificate, lists=lists)


@pytest.mark.parametrize("seed", range(40))
def test_no_anchored_graph_or_part_of_one_proves_more_than_brute_force(seed):
    rng = np.random.default_rng(seed)
    graph, size = random_graph(5, rng.random(), seed), rng.integers(1, 6)
    allowed = {v: set(rng.integers(size, size=rng.integers(1, 4)).tolist()) for v in range(rng.integers(1, 6))}
    lists, edges = Lists.of(graph, allowed), graph.edges().tolist()
    anything = [*lists.palette, *range(10, 15 - len(allowed))]
    colorings = product(*(allowed.get(v, anything) for v in range(5)))
    least = min((len(set(colors)) for colors in colorings if all(colors[u] != colors[v] for u, v in edges)), default=6)
    proved = {0}
    for k in range(lists.most_colors + 1):
        n = lists.anchored(k).n
        parts = list(range(n)), [*allowed, *range(5, n)], rng.permutation(n)[2:].tolist()
        for vertices, more in product(parts, range(2)):
            colors = max(k, len(lists.palette)) + more
            proof = {"kind": "branch", "vertices": vertices, "colors": colors, "first": 0}
            for claim in (least, least + 1):
                if check_certificate(graph, make_list_certificate(lists, k, claim, "", proof), lists=lists):
                    proved.add(claim)
    assert least in proved and (least == 6 or least + 1 not in proved)
