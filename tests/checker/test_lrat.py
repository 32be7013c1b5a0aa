import base64
from functools import cache
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from clause_oracles import ask, decode, encode, finish, formula, refutes
from oracles import from_networkx
from refutation_oracles import random_graph

from planted.checker.certificates import check_certificate, make_certificate
from planted.checker.fields import Fields
from planted.checker.proofs import lrat
from planted.graph import Graph
from planted.refutation.sat import by_sat
from planted.runtime.budget import Budget

GRAPH = from_networkx(nx.mycielski_graph(5))


@cache
def genuine():
    return finish(by_sat(ask(GRAPH, 4)))[0]


def check(graph=GRAPH, claim=5, budget=None, **changes):
    return check_certificate(
        graph, make_certificate(graph, "chromatic_number", claim, "sat", genuine() | changes), budget
    )


def as_text(data):
    return base64.b64encode(bytes(data)).decode()


def test_a_genuine_proof_gives_its_bound_and_no_more():
    assert check() and not check(claim=6) and not check(claim=6, colors=5)


def test_a_proof_fails_for_a_graph_that_lacks_any_one_edge():
    edges = GRAPH.edges()
    for lost in range(len(edges)):  # The graph is critical, so each of these has a coloring.
        assert not check(Graph.from_edges(GRAPH.n, np.delete(edges, lost, axis=0)))


def test_a_proof_cut_off_anywhere_or_padded_is_refused():
    data = base64.b64decode(genuine()["steps"])
    for size in [*range(40), *range(40, len(data), 97), *range(len(data) - 40, len(data))]:
        assert "ends before" in check(steps=as_text(data[:size])).reason
    for padding in (b"\0", b"\0\0", b"\1", data):
        assert "goes on after" in check(steps=as_text(data + padding)).reason


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (encode([([], [])]), "does not follow"),
        (encode([([], [10**6])]), "does not follow"),
        (encode([([], [2**35 - 1])]), "does not follow"),
        (encode([([], [2**35])]), "malformed"),
        (encode([([1, -1], []), ([], [1])]), "repeats a variable"),
        (encode([([10**6], [1])]), "formula lacks"),
        (encode([([1], [1, 1])]), "does not follow"),
        (as_text([1, 0, 1, 0]), "formula lacks"),
        (as_text([128, 0, 1, 0]), "malformed"),
        (as_text([255] * 1000), "malformed"),
        (as_text([0] * 1000), "does not follow"),
        ("A", "base64"),
        ("AA AA", "base64"),
        ("é", "base64"),
        ([0, 1, 0], "a string"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_forged_steps_are_refused(steps, cause):
    verdict = check(steps=steps)
    assert not verdict and cause in verdict.reason


def test_a_step_cannot_cite_itself():
    own = len(formula(GRAPH, genuine())) + 1
    assert not check(steps=encode([([], [own])])) and not check(steps=encode([([3], [own]), ([], [own])]))


def test_damaged_steps_are_accepted_only_if_they_still_refute_the_formula():
    rng, clauses, data = np.random.default_rng(0), formula(GRAPH, genuine()), base64.b64decode(genuine()["steps"])
    refused = 0
    for _ in range(400):
        damaged, at = bytearray(data), rng.integers(len(data))
        damaged[at : at + rng.integers(3)] = rng.choice([0, 1, 2, 127, 128, 255, *data[:20]], rng.integers(3)).tolist()
        if check(steps=as_text(damaged)):
            assert refutes(clauses, decode(as_text(damaged)))
        else:
            refused += 1
    assert refused > 280


def test_any_value_in_any_field_gets_a_verdict():
    values = [None, True, 2.0, -1, 0, 3, 23, 2**70, "", "x", [], [0], [2], [2, 2], [0, 1], [-1], [2**70], [[0]], {}]
    for field, value in product(genuine(), values):
        verdict = check(**{field: value})
        assert verdict.decided and (not verdict or value == genuine()[field] or field == "ordered")


@pytest.mark.parametrize(
    ("members", "cause"),
    [([0, 1, 1], "increasing"), ([1, 0], "increasing"), ([0, 1, 2], "not a clique"), ([0, 1, 2, 3, 4], "from 2 to")],
)
def test_a_false_clique_is_refused(members, cause):
    assert cause in check(cliques=members, clique_sizes=[len(members)]).reason


def test_a_clique_with_colors_to_spare_is_refused():
    order = genuine()["vertices"]
    edge = GRAPH.subgraph(order).edges()[-1].tolist()
    assert "more colors" in check(cliques=edge, clique_sizes=[2]).reason


@pytest.mark.parametrize("seed", range(40))
def test_every_coloring_in_order_of_first_appearance_satisfies_the_formula(seed):
    """With every clique that the checker lets pass, so that no choice of fields can exclude a coloring."""
    graph, k = random_graph(7, 0.5, seed), 2 + seed % 3
    proof = {"vertices": list(range(7)), "colors": k, "ordered": 7, "cliques": [], "clique_sizes": [], "steps": ""}

    def blocks(proof):
        return finish(lrat.Lrat(graph, Fields(proof, "a proof"), False).formula())[0]

    for members in (list(members) for size in range(2, k + 1) for members in combinations(range(7), size)):
        more = proof | {"cliques": proof["cliques"] + members, "clique_sizes": [*proof["clique_sizes"], len(members)]}
        try:
            blocks(more)
        except ValueError:
            continue
        proof = more
    encoding, found = blocks(proof)
    clauses = [row[row != 0].tolist() for block in found for row in block]
    assert clauses == formula(graph, proof)
    labels = np.array(list(product(range(k), repeat=7)))
    in_order = (labels[:, 0] == 0) & (labels[:, 1:] <= np.maximum.accumulate(labels, axis=1)[:, :-1] + 1).all(axis=1)
    for coloring in labels[in_order & np.not_equal(*labels.T[graph.edges().T]).all(axis=0)]:
        true = set(encoding.variables[np.arange(7), coloring].tolist())
        assert 0 not in true and all(any((abs(x) in true) == (x > 0) for x in clause) for clause in clauses)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CLAUSES"])
def test_a_proof_past_a_limit_is_refused(limit, monkeypatch):
    genuine()
    monkeypatch.setattr(lrat, limit, 100)
    assert "at most 100" in check().reason


def test_a_short_proof_cannot_ask_for_a_vast_formula():
    graph = Graph.from_edges(100_000, [(0, 1)])
    proof = {name: value for name, value in genuine().items() if name != "vertices"} | {"colors": 99_999}
    assert "at most" in check_certificate(graph, make_certificate(graph, "chromatic_number", 5, "sat", proof)).reason


def test_a_check_without_time_is_undecided():
    verdict = check(budget=Budget(time_limit=0))
    assert not verdict and not verdict.decided
