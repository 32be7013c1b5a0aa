import hashlib
import json
import struct
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from strategies import both_storages, stored

from planted.checker import check_certificate
from planted.checker.certificates import make_certificate, read_certificate
from planted.checker.fields import Fields
from planted.checker.proofs.degeneracy import Degeneracy
from planted.checker.subjects import fingerprint
from planted.graph import Graph, as_graph
from planted.graph.complements import Complement
from planted.runtime.budget import Budget

# Each kind and quantity, with lists and with single integers for them, as release 0.1.0 wrote them.
VERSION_1 = [json.loads(line) for line in Path(__file__).with_name("version1.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", VERSION_1, ids=lambda case: case["certificate"]["proof"]["kind"])
def test_a_certificate_of_version_1_still_holds(case):
    assert case["certificate"]["version"] == 1
    assert check_certificate(Graph.from_edges(case["n"], case["edges"]), case["certificate"])
    verdict = check_certificate(Graph.from_edges(case["n"], case["edges"][1:]), case["certificate"])
    assert "another graph" in verdict.reason and verdict.decided


def test_awkward_fingerprints_are_the_documented_hash_in_both_storages():
    by_lists = 0
    for reference, graph in both_storages((0, 1, 63, 64, 65, 600)):
        data = np.packbits(nx.to_numpy_array(reference, dtype=bool), axis=1, bitorder="little").tobytes()
        assert fingerprint(graph, 1) == hashlib.sha256(data).hexdigest()
        if 128 * reference.size() < graph.n * (graph.n - 1):
            numbers = [len(reference[v]) for v in reference] + [u for v in reference for u in sorted(reference[v])]
            data, by_lists = struct.pack(f"<{len(numbers)}I", *numbers), by_lists + 1
        assert fingerprint(graph) == hashlib.sha256(data).hexdigest()
    assert by_lists >= 4


def reordered(reference, seed):
    graph = nx.empty_graph([list(reference)[v] for v in np.random.default_rng(seed).permutation(len(reference))])
    graph.add_edges_from(reference.edges)
    return as_graph(graph)


@pytest.mark.parametrize(
    "name", [int, "v{}".format, lambda v: (v, "x"), lambda v: 389_017 * v % 1_000_003, lambda v: 10**30 + v]
)
def test_every_kind_of_proof_survives_another_order_of_named_vertices(name):
    for case in VERSION_1[:-1]:
        reference, old = nx.empty_graph(case["n"]), case["certificate"]
        reference.add_edges_from(case["edges"])
        reference = nx.relabel_nodes(reference, name)
        claim = old.get("lower_bound", old.get("upper_bound"))
        document = make_certificate(as_graph(reference), old["quantity"], claim, "x", old["proof"])
        document, other = json.loads(json.dumps(document)), reordered(reference, claim)
        assert check_certificate(other, document)
        assert list(read_certificate(other, document).proof.whole.names) == list(reference)
        reference.remove_edge(*next(iter(reference.edges)))
        assert "another graph" in check_certificate(reordered(reference, 0), document).reason


@pytest.mark.parametrize("names", [["a", "a", "c"], ["a", "b"], ["a", "b", "z"], ["a", "b", 3], "abc", None])
def test_names_that_are_no_order_of_the_vertices_are_refused(names):
    path = nx.path_graph("abc")
    document = make_certificate(as_graph(path), "chromatic_number", 2, "x", {"kind": "clique", "vertices": [0, 1]})
    other = as_graph(nx.Graph([("b", "a"), ("b", "c")]))
    assert check_certificate(other, document)
    assert not check_certificate(other, document | {"graph": document["graph"] | {"names": names}})


def test_proofs_about_a_huge_graph_need_no_matrix():
    n, pentagon = 400_000, [0, 9, 399_999, 5, 70_000]
    graph = Graph.from_edges(n, np.column_stack([pentagon, np.roll(pentagon, 1)]))
    coloring, cover = np.zeros(n, int), np.arange(n)
    coloring[pentagon], cover[pentagon] = [0, 1, 0, 1, 2], [0, 0, 5, 5, 9]

    def verdict(quantity, claim, **proof):
        document = make_certificate(graph, quantity, claim, "x", proof)
        assert "names" not in document["graph"]
        return check_certificate(graph, document)

    for quantity in ("chromatic_number", "clique_cover_number"):
        assert verdict(quantity, 3, kind="branch", vertices=pentagon, colors=2, first=0)
        assert not verdict(quantity, 4, kind="branch", vertices=pentagon, colors=3, first=0)
    assert verdict("clique_cover_number", 3, kind="clique", vertices=[0, 1, 5])
    assert not verdict("clique_cover_number", 3, kind="clique", vertices=[0, 1, 9])
    assert verdict("clique_number", 3, kind="partition", labels=coloring.tolist())
    assert not verdict("clique_number", 3, kind="partition", labels=(coloring % 2).tolist())
    assert verdict("independence_number", n - 2, kind="partition", labels=cover.tolist())
    assert not verdict("independence_number", n, kind="partition", labels=coloring.tolist())
    assert verdict("clique_number", 2, kind="degeneracy", limit=2)
    assert "larger than the limit" in verdict("clique_number", 1, kind="degeneracy", limit=1).reason
    refused = verdict("clique_number", 2, kind="weights", weights=1, limit=2)
    assert not refused.valid and not refused.decided and "n² bits" in refused.reason


def test_awkward_degeneracy_proofs_hold_exactly_from_the_clique_number():
    dense = nx.gnp_random_graph(150, 0.55, seed=0)
    for reference, graph in [*both_storages((1, 9, 65, 130)), (dense, stored(dense, True))]:
        size = max(map(len, nx.find_cliques(reference)))
        true, false = (Degeneracy(Complement(graph), Fields({"limit": k}, "x"), True) for k in (size, size - 1))
        assert true.check(Budget()).proved and not (outcome := false.check(Budget())).proved
        assert reference.subgraph(outcome.counterexamples[0]).size() == size * (size - 1) // 2
    assert not true.check(Budget(time_limit=0)).proved and not true.check(Budget(), work_limit=0).proved
