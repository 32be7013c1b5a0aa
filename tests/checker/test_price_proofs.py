import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx
from refutation_oracles import random_graph, small_graphs

from planted.checker.certificates import check_certificate, make_certificate
from planted.checker.maximal_sets import Listing
from planted.checker.proofs import price
from planted.graph import Graph, bits
from planted.runtime.budget import Budget

GROETZSCH = from_networkx(nx.mycielski_graph(4))
LEAF = [-1, -1]


def proof(colors, **fields):
    return {
        "kind": "price",
        "colors": colors,
        "weights": 0,
        "limit": 1,
        "cliques": [],
        "tree": LEAF,
        "tree_weights": 0,
    } | fields


def check(graph, fields, claim=None, budget=None):
    claim = fields["colors"] + 1 if claim is None else claim
    return check_certificate(graph, make_certificate(graph, "chromatic_number", claim, "price", fields), budget)


def random_tree(rng, n, depth):
    if n < 2 or rng.random() > depth / 3:
        return LEAF
    return rng.choice(n, 2, replace=False).tolist() + random_tree(rng, n, depth - 1) + random_tree(rng, n, depth - 1)


def random_proof(rng, graph, colors):
    """Any tree and weights will do if the claim is true, since the leaves are searched to the end."""
    other = nx.from_numpy_array(graph.complement().to_numpy())
    weights, tree = rng.integers(0, 4, graph.n), random_tree(rng, graph.n, 3)
    cliques = [c for c in nx.find_cliques(nx.complement(other)) if len(c) == colors and rng.random() < 0.5]
    return proof(
        colors,
        weights=weights.tolist(),
        limit=max(1, *(int(weights[members].sum()) for members in nx.find_cliques(other))),
        cliques=[v for clique in cliques for v in clique],
        tree=tree,
        tree_weights=rng.integers(0, rng.choice([2, 5, 2**30]), len(tree) // 2 * graph.n).tolist(),
    )


def test_on_every_small_graph_a_proof_holds_exactly_if_its_claim_does():
    rng = np.random.default_rng(0)
    for graph, least, _ in small_graphs()[1:]:
        assert least < 2 or check(graph, random_proof(rng, graph, least - 1))
        forged = random_proof(rng, graph, least)
        assert not check(graph, forged)
        assert not check(graph, forged | {"limit": max(1, forged["limit"] - 1)})


@pytest.mark.parametrize("n", [63, 64, 65, 130, 512])
def test_no_proof_refutes_a_planted_coloring(n):
    rng = np.random.default_rng(n)
    labels, colors = rng.permutation(n) % (n // 3), n // 3
    graph = Graph.from_numpy(random_graph(n, 1 - 10 / n**2, n).to_numpy() & (labels[:, None] != labels))
    for _ in range(5):
        assert "not ruled out" in check(graph, proof(colors, tree=random_tree(rng, n, 6), tree_weights=1)).reason


@pytest.mark.parametrize(
    ("n", "p"), [(1, 0), (9, 0), (9, 1), (30, 0.3), (63, 0.6), (64, 0.6), (65, 0.6), (130, 0.8), (512, 0.97)]
)
def test_the_listing_agrees_with_networkx(n, p):
    graph, rng = random_graph(n, p, n), np.random.default_rng(n)
    weights, edges = rng.integers(0, 9, n), graph.edges()
    maximal = [sorted(members) for members in nx.find_cliques(nx.from_numpy_array(graph.complement().to_numpy()))]
    for floor in (-3, 0, int(np.median([weights[members].sum() for members in maximal]))):
        for cliques in (edges[:0], edges[:1], edges[:: 1 + len(edges) // 2]):
            listing, found = Listing(graph, weights, floor, cliques), []
            while not listing.ended:
                found += [bits.members(row).tolist() for row in listing.advance(20_000)[0]]
            meeting = [members for members in maximal if all({*pair} & {*members} for pair in cliques.tolist())]
            assert sorted(found) == sorted(members for members in meeting if weights[members].sum() >= floor)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"colors": 4}, "not ruled out"),
        ({"weights": 1, "limit": 3}, "not ruled out"),
        ({"vertices": list(range(10))}, "not ruled out"),
        ({"cliques": [0, 1, 2]}, "not a clique"),
        ({"cliques": [0, 0, 1]}, "not a clique"),
        ({"cliques": [0, 1]}, "cliques of 3 vertices"),
        ({"tree": []}, "at least one node"),
        ({"tree": [0, 2, -1, -1]}, "two cases"),
        ({"tree": LEAF * 2}, "two cases"),
        ({"tree": [-1, -1, 0, 2, -1, -1]}, "two cases"),
        ({"tree": [0, 0, *LEAF * 2]}, "two different vertices"),
        ({"tree": [0, -1, *LEAF * 2]}, "two different vertices"),
        ({"tree": [0, 11, *LEAF * 2]}, "from -1 to 10"),
        ({"tree": [0, 2] * 10**5 + LEAF * (10**5 + 1)}, "limit of the checker"),
        ({"tree_weights": [1] * 12}, "33 entries"),
        ({"tree_weights": -1}, "from 0"),
        ({"weights": 2**31}, "from 0"),
        ({"vertices": []}, "from 1 to 512 vertices"),
    ],
)
def test_a_corrupted_twin_is_refused(change, cause):
    sound = proof(3, tree=[0, 2, *LEAF * 2])
    assert check(GROETZSCH, sound) and not check(GROETZSCH, sound, claim=5)
    verdict = check(GROETZSCH, sound | change)
    assert not verdict and cause in verdict.reason


def test_a_list_past_the_limit_is_refused(monkeypatch):
    triangles = from_networkx(nx.disjoint_union_all([nx.complete_graph(3)] * 40))
    assert "limit of the checker" in check(triangles, proof(2)).reason
    monkeypatch.setattr(price, "MAX_SETS", 1000)  # Each join doubles the list of an empty graph.
    doubling = [v for pair in range(12) for v in (2 * pair, 2 * pair + 1, *LEAF)] + LEAF
    alone = from_networkx(nx.disjoint_union(nx.empty_graph(24), nx.complete_graph(2)))
    assert "limit of the checker" in check(alone, proof(1, tree=doubling)).reason


def test_a_check_that_is_cut_short_proves_nothing():
    assert "time limit" in check(GROETZSCH, proof(3), budget=Budget(time_limit=0)).reason


def test_mutated_fields_never_crash_the_checker_or_prove_too_much():
    rng = np.random.default_rng(1)
    junk = [None, True, 1.0, "1", -2, -1, 0, 1, 4, 10, 11, 2**30, 2**31, 2**63, 2**70, [], [[]], [0], {}]
    for _ in range(600):
        fields = random_proof(rng, GROETZSCH, int(rng.integers(2, 6)))
        name, value = rng.choice(list(fields)), junk[rng.integers(len(junk))]
        if isinstance(entries := fields[name], list) and entries and rng.random() < 0.7:
            at = rng.integers(len(entries))
            fields[name] = entries[:at] + [value] * rng.integers(3) + entries[at + rng.integers(3) :]
        else:
            fields[name] = value
        assert not check(GROETZSCH, fields, claim=5)
