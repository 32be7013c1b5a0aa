import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from clause_oracles import ask, finish, holds_of_every_coloring, read_export, refutes
from oracles import chromatic_number, from_networkx
from refutation_oracles import random_graph, small_graphs

from planted import read_graph, write_graph
from planted.checker.certificates import make_certificate
from planted.refutation.cones import odd_cycle_proof
from planted.refutation.sat import by_sat, standard
from planted.refutation.sat.export import export_proof

GROTZSCH = from_networkx(nx.mycielski_graph(4))


def certify(graph, bound, clique=()):
    return make_certificate(graph, "chromatic_number", bound, "sat", finish(by_sat(ask(graph, bound - 1, clique)))[0])


def audit(graph, prefix):
    """The bound that two exported files prove, to a reader who trusts neither."""
    k, names, clauses, steps = read_export(Path(prefix))
    where = [list(map(str, graph.names)).index(name) for name in names]
    adjacent = graph.to_numpy()[np.ix_(where, where)]
    assert len(set(where)) == len(where) and refutes(clauses, steps)
    assert all(holds_of_every_coloring(clause, k, adjacent.item) for clause in clauses)
    return k + 1


@pytest.fixture
def export(cli):
    def run(graph, certificate, *arguments):
        write_graph(graph, "g.col")
        Path("c.json").write_text(json.dumps(certificate))
        return cli("export", "g.col", "c.json", *(arguments or ["-o", "out"]))

    return run


def test_the_files_prove_the_bound(export):
    outcome = export(GROTZSCH, certify(GROTZSCH, 4), "-o", "out", "--json")
    assert outcome.status == 0 and (outcome.json["cnf"], outcome.json["lrat"]) == ("out.cnf", "out.lrat")
    assert audit(read_graph("g.col"), "out") == 4


def test_small_and_random_graphs_export(tmp_path, monkeypatch):
    monkeypatch.setattr(standard, "_STEPS_AT_ONCE", 3)
    graphs = [graph for graph, _, _ in small_graphs()[1::29]] + [random_graph(22, 0.45, seed) for seed in range(12)]
    for graph in graphs:
        colors = chromatic_number(graph)
        clique = max(nx.find_cliques(nx.from_numpy_array(graph.to_numpy())), key=len)[: colors - 1]
        assert export_proof(graph, certify(graph, colors, clique), tmp_path / "out")
        assert audit(graph, tmp_path / "out") == colors


def test_cliques_that_use_every_color_export(tmp_path):
    lines = [lambda v: v // 6, lambda v: v % 6, lambda v: v // 6 + v % 6, lambda v: v // 6 - v % 6]
    queens = from_networkx(
        nx.Graph({u: [v for v in range(u) if any(line(u) == line(v) for line in lines)] for u in range(36)})
    )
    certificate = certify(queens, 7, range(6))
    assert certificate["proof"]["cliques"] and export_proof(queens, certificate, tmp_path / "out")
    assert audit(queens, tmp_path / "out") == 7


def test_a_clique_an_odd_cycle_and_a_complement_export(tmp_path):
    graph, prefix = from_networkx(nx.lollipop_graph(5, 3)).subgraph(np.arange(8)[::-1]), tmp_path / "out"
    clique = {"kind": "clique", "vertices": [3, 4, 5, 6, 7]}
    assert export_proof(graph, make_certificate(graph, "chromatic_number", 5, "", clique), prefix)
    assert audit(graph, prefix) == 5
    assert export_proof(
        graph.complement(), make_certificate(graph.complement(), "clique_cover_number", 5, "", clique), prefix
    )
    assert audit(graph, prefix) == 5 and "complement" in prefix.with_suffix(".cnf").read_text()
    cycle = from_networkx(nx.cycle_graph(9))
    assert export_proof(cycle, make_certificate(cycle, "chromatic_number", 3, "", odd_cycle_proof(cycle)), prefix)
    assert audit(cycle, prefix) == 3


def test_a_name_cannot_add_a_line_to_the_formula(tmp_path):
    graph = GROTZSCH.renamed([f'é "{v}"\n1 0' for v in range(11)])
    assert export_proof(graph, certify(graph, 4), tmp_path / "out") and audit(graph, tmp_path / "out") == 4


@pytest.mark.parametrize("damage", [{"steps": "AAEA"}, {"steps": "?"}, {"colors": 2}])
def test_a_proof_that_fails_writes_nothing(export, damage):
    certificate = certify(GROTZSCH, 4)
    outcome = export(GROTZSCH, certificate | {"proof": certificate["proof"] | damage})
    assert outcome.status == 1 and outcome.out.startswith("not valid") and not list(Path().glob("out*"))


def test_what_cannot_be_exported_is_refused(export):
    branch = make_certificate(GROTZSCH, "chromatic_number", 4, "", {"kind": "branch", "colors": 3, "first": 0})
    sets = make_certificate(GROTZSCH, "clique_number", 11, "", {"kind": "partition", "labels": list(range(11))})
    assert export(GROTZSCH, branch).refused("--method sat")
    assert export(GROTZSCH, sets).refused("only a lower bound")
    assert export(GROTZSCH, list(range(11))).refused("c.json is not a certificate")
    assert export(GROTZSCH, certify(GROTZSCH, 4), "-o", "gone/out").refused("not a writable folder")
    assert export(GROTZSCH, certify(GROTZSCH, 4), "-o", "-").refused("two files")
    assert not list(Path().glob("out*"))
