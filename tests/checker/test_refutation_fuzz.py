"""The proofs that rule out colorings, damaged at random. The graph is critical: less any edge, it has three colors."""

import base64
import random
import tracemalloc
from functools import cache

import networkx as nx
import numpy as np
import pytest
from clause_oracles import encode
from oracles import from_networkx

from planted import lower_bound
from planted.checker.certificates import check_certificate, make_certificate
from planted.graph import Graph

GRAPH = from_networkx(nx.mycielski_graph(4))
KINDS = {"sat": "lrat", "cones": "cones", "branch": "branch"}
STRANGE = [None, True, 2.0, -1, 2**25, 2**31, 2**63, 2**70, "", "AAAA", [], [[0]], {}]


@cache
def genuine(method):
    return lower_bound(GRAPH, method=method).certificate["proof"]


def check(graph, proof):
    return check_certificate(graph, make_certificate(graph, "chromatic_number", 4, "", proof))


def damaged(value, chance):
    if chance.random() < 0.15:
        return chance.choice(STRANGE)
    if isinstance(value, list):
        at = chance.randint(0, len(value))
        new = [chance.choice(STRANGE) if chance.random() < 0.1 else chance.randrange(12)][: chance.randrange(2)]
        return chance.sample(value, len(value)) if at == 0 else value[:at] + new + value[at + chance.randrange(2) :]
    if isinstance(value, str) and value not in KINDS.values():
        at = chance.randint(0, len(value))
        return value[:at] + chance.choice(["A", "B", "g", "/", "=", "AAAA"]) + value[at + chance.choice([0, 1, 1, 4]) :]
    return chance.choice([*KINDS.values(), *range(6)])


@pytest.mark.parametrize("method", KINDS)
def test_a_proof_holds_and_fails_on_each_twin_of_the_graph_that_lacks_an_edge(method):
    assert genuine(method)["kind"] == KINDS[method] and check(GRAPH, genuine(method))
    for lost in range(GRAPH.edge_count):
        verdict = check(Graph.from_edges(GRAPH.n, np.delete(GRAPH.edges(), lost, axis=0)), genuine(method))
        assert verdict.decided and not verdict


@pytest.mark.parametrize("method", KINDS)
def test_no_damage_makes_a_proof_hold_for_a_graph_with_three_colors(method):
    chance, reasons = random.Random(0), set()
    for _ in range(1000):
        proof = dict(genuine(method))
        for field in chance.sample(sorted(proof), chance.randint(1, 2)):
            proof[field] = damaged(proof[field], chance)
            if chance.random() < 0.05:
                del proof[field]
        edges = np.delete(GRAPH.edges(), chance.randrange(GRAPH.edge_count), axis=0)
        verdict = check(Graph.from_edges(GRAPH.n, edges), proof)
        assert verdict.decided and not verdict and "\n" not in verdict.reason, proof
        reasons.add(verdict.reason)
    assert len(reasons) > 15


@pytest.mark.parametrize(
    "steps",
    [encode([([2**33], [2**34])]), *(base64.b64encode(fill * 100_000).decode() for fill in (b"\0", b"\2", b"\xff"))],
    ids=["vast numbers", "zeros", "one literal", "no end"],
)
def test_a_forged_derivation_takes_memory_in_proportion_to_its_length(steps):
    assert check(GRAPH, genuine("sat"))
    tracemalloc.start()
    try:
        assert not check(GRAPH, genuine("sat") | {"steps": steps})
        assert tracemalloc.get_traced_memory()[1] < 200_000 + 8 * len(steps)
    finally:
        tracemalloc.stop()
