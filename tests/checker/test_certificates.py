import copy
import json
import random
from functools import cache

import networkx as nx
import pytest
from oracles import chromatic_number, clique_number, from_networkx
from refutation_oracles import random_graph

from planted.checker import check_certificate
from planted.checker.certificates import make_certificate
from planted.checker.proofs import matrices
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.solving import clique_bound, lower_bound
from planted.solving.set_methods import BOUNDS as METHODS

GRAPH = random_graph(12, 0.55, 3)
CASES = [(method, upper, flag) for method in METHODS[1:] for upper in (False, True) for flag in (False, True)]
CASES += [(method, False, flag) for method in ("cones", "price") for flag in (False, True)]
STRANGE = [None, True, "3", 2.0, float("nan"), float("inf"), 2**51, 2**63, -(2**63), 10**5000, [], [[1]], {}]


@cache
def truth():
    other = GRAPH.complement()
    return {
        "chromatic_number": chromatic_number(GRAPH),
        "clique_cover_number": chromatic_number(other),
        "clique_number": clique_number(GRAPH),
        "independence_number": clique_number(other),
    }


@cache
def certificate_text(method, upper, flag):
    if upper:
        return json.dumps(clique_bound(GRAPH, method=method, independent=flag).certificate)
    return json.dumps(lower_bound(GRAPH, method=method, cliques=flag).certificate)


def certificate(*case):
    return json.loads(certificate_text(*case))


def strengthen(document, by=1):
    if "upper_bound" in document:
        return document | {"upper_bound": document["upper_bound"] - by}
    return document | {"lower_bound": document["lower_bound"] + by}


@pytest.mark.parametrize("case", CASES)
def test_a_certificate_holds_and_its_corrupted_twins_do_not(case):
    document = certificate(*case)
    assert check_certificate(GRAPH, document).valid
    assert check_certificate(GRAPH, strengthen(document, -1)).valid
    assert "gives at best" in check_certificate(GRAPH, strengthen(document)).reason
    adjacency = GRAPH.to_numpy()
    adjacency[0, 1] = adjacency[1, 0] = not adjacency[0, 1]
    assert "another graph" in check_certificate(Graph.from_numpy(adjacency), document).reason
    for name in document:
        assert not check_certificate(GRAPH, {key: document[key] for key in document if key != name})


@pytest.mark.parametrize("case", CASES)
def test_no_field_may_hold_a_strange_value(case):
    document = certificate(*case)
    for value in STRANGE:
        assert not check_certificate(GRAPH, value)
        for name in document:
            assert not check_certificate(GRAPH, document | {name: value}) or (name, value) == ("method", "3")
        for name, old in document["proof"].items():
            for change in [value, [value, *old[1:]]] if isinstance(old, list) else [value]:
                assert not check_certificate(GRAPH, document | {"proof": document["proof"] | {name: change}})


def mutate(document, rng):
    proof = document["proof"]
    name = rng.choice(list(proof))
    old, choice = proof[name], rng.random()
    if choice < 0.05:
        del proof[name]
    elif choice < 0.1:
        proof[name] = copy.deepcopy(rng.choice([*STRANGE, -1, 0, 1]))
    elif choice < 0.2:
        donor = certificate(*rng.choice(CASES))["proof"]
        name = rng.choice(list(donor))
        proof[name] = donor[name]
    elif type(old) is int:
        proof[name] = rng.choice([old + 1, old - 1, old // 2, old * 2, old * 9 // 10, -old])
    elif type(old) is list and old and type(old[0]) is int:
        at = rng.randrange(len(old))
        old[at : at + 1] = rng.choice(
            [[], [old[at]] * 2, [rng.randrange(12)], [old[at] * 3], [old[at], rng.randrange(12)]]
        )
    elif name == "kind":
        proof[name] = rng.choice(["clique", "partition", "hoffman", "lovasz", "weights", "branch"])


def test_no_mutation_gets_a_false_claim_accepted():
    rng, accepted, reached_the_check = random.Random(0), 0, 0
    for _ in range(8000):
        document = certificate(*rng.choice(CASES))
        for _ in range(rng.randint(1, 3)):
            if document["proof"]:
                mutate(document, rng)
        if rng.random() < 0.1:
            document["quantity"] = rng.choice(list(truth()))
        accepted += check_certificate(GRAPH, document).valid
        true = truth()[document["quantity"]]
        false = {"upper_bound": true - 1} if "upper_bound" in document else {"lower_bound": true + 1}
        verdict = check_certificate(GRAPH, document | false)
        assert not verdict.valid, document
        reached_the_check += "of the proof" in verdict.reason or "the search found" in verdict.reason
    assert accepted > 500 and reached_the_check > 200


@pytest.mark.parametrize(
    ("quantity", "claim", "proof", "cause"),
    [
        ("chromatic_number", 4, {"kind": "clique", "vertices": [0, 1, 0, 1]}, "twice"),
        ("chromatic_number", 4, {"kind": "clique", "vertices": [0, 1, 2, 3]}, "not all joined"),
        ("chromatic_number", 5, {"kind": "weights", "weights": 1, "limit": 1}, "weighs more"),
        ("chromatic_number", 4, {"kind": "weights", "weights": [9, 1, 1, 1, 1], "limit": 4}, "weighs more"),
        ("chromatic_number", 4, {"kind": "weights", "weights": [5, -4, 5, -4, 5], "limit": 2}, "must be from"),
        ("chromatic_number", 4, {"kind": "branch", "colors": 3, "first": 0}, "found a solution"),
        ("chromatic_number", 4, {"kind": "hoffman", "diagonal": 2, "on_edges": 3, "vector": 1}, "semidefinite"),
        ("chromatic_number", 5, {"kind": "lovasz", "diagonal": 1, "on_edges": 0, "off_edges": 2}, "semidefinite"),
        ("chromatic_number", 5, {"kind": "partition", "labels": [0, 1, 2, 3, 4]}, '"kind" must be'),
        ("clique_number", 1, {"kind": "weights", "vertices": [0], "weights": 1, "limit": 1}, "whole graph"),
        ("clique_number", 1, {"kind": "clique", "vertices": [0]}, '"kind" must be'),
        ("clique_number", 1, {"kind": "partition", "labels": 0}, "not a partition"),
        ("clique_number", 1, {"kind": "weights", "weights": [9, 1, 1, 1, 1], "limit": 10}, "at best 10"),
    ],
)
def test_forged_proofs_about_the_pentagon_are_refused(quantity, claim, proof, cause):
    pentagon = from_networkx(nx.cycle_graph(5))
    verdict = check_certificate(pentagon, make_certificate(pentagon, quantity, claim, "forged", proof))
    assert not verdict.valid and cause in verdict.reason


def test_a_second_claim_or_another_version_is_refused():
    document = certificate("clique", True, False)
    assert "two claims" in check_certificate(GRAPH, document | {"lower_bound": 99}).reason
    assert "version 3" in check_certificate(GRAPH, document | {"version": 3}).reason


@pytest.mark.parametrize("method", ["theta", "weights", "branch"])
def test_a_check_that_runs_out_of_time_is_not_valid(method):
    verdict = check_certificate(GRAPH, certificate(method, False, False), Budget(time_limit=0))
    assert not verdict.valid and not verdict.decided and "time limit" in verdict.reason


def test_a_slow_check_says_so_beforehand_and_shows_progress():
    def stop(stage, done, total):
        raise InterruptedError(f"{stage}: {done} of {total:.0f}")

    graph = random_graph(1500, 0.5, 0)
    document = make_certificate(graph, "clique_number", 17, "weights", {"kind": "weights", "weights": 1, "limit": 17})
    with (
        pytest.warns(UserWarning, match=r"exhaustive search of 1,500 vertices, and may take about \d+ "),
        pytest.raises(InterruptedError, match=r"exhaustive search: 0.0 of [1-9]"),
    ):
        check_certificate(graph, document, Budget(workers=2, progress=stop))


@pytest.mark.filterwarnings("ignore:the check of this certificate")
def test_a_search_is_refused_if_its_threads_together_lack_memory(monkeypatch):
    monkeypatch.setattr("planted.runtime.memory.available_memory", lambda: 20_000_000)
    graph = Graph.from_edges(3000, [])
    document = make_certificate(graph, "chromatic_number", 2, "x", {"kind": "weights", "weights": 1, "limit": 2})
    assert "weighs more" in check_certificate(graph, document, Budget(workers=1)).reason
    assert "GB of memory" in check_certificate(graph, document, Budget(workers=8)).reason


def test_a_failed_allocation_decides_nothing(monkeypatch):
    document = certificate("weights", False, False)
    monkeypatch.setattr("planted.checker.heavy_sets.aligned_zeros", lambda *_: bytearray(2**60))
    verdict = check_certificate(GRAPH, document)
    assert not verdict.valid and "ran out of memory" in verdict.reason


@pytest.mark.filterwarnings("ignore:the check of this certificate")
@pytest.mark.parametrize("stage", ["reading", "factoring"])
def test_a_matrix_is_not_read_or_factored_past_an_interrupt(stage, monkeypatch):
    graph, calls = Graph.from_edges(3000, [(0, 1), (1, 2)]), []
    proof = {"kind": "hoffman", "diagonal": 9, "on_edges": [1, 2], "vector": 1}
    if stage == "factoring":  # This kind reads no block before it is factored.
        proof = {"kind": "lovasz", "diagonal": 9000, "on_edges": 0, "off_edges": 1}
    block = matrices._Matrix._block
    monkeypatch.setattr(matrices._Matrix, "_block", lambda *arguments: calls.append(1) or block(*arguments))
    monkeypatch.setattr(Budget, "stopped_by", property(lambda _: "interrupt" if len(calls) >= 2 else None))
    verdict = check_certificate(graph, make_certificate(graph, "chromatic_number", 1, "x", proof), Budget(workers=1))
    assert not verdict.decided and "interrupted" in verdict.reason and len(calls) == 2
