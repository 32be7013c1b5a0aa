import os
import signal
import subprocess
import sys
import tempfile
from itertools import combinations, count

import networkx as nx
import numpy as np
import psutil
import pytest
from clause_oracles import ask, decode, finish, formula, refutes
from oracles import chromatic_number, conflicts, from_networkx
from refutation_oracles import random_graph, small_graphs
from strategies import stored

from planted import lower_bound, verify
from planted.checker.certificates import check_certificate, make_certificate
from planted.graph import Graph
from planted.refutation.sat import attempts, by_sat, search
from planted.runtime.budget import Budget

HARD = from_networkx(nx.mycielski_graph(8))
SUDOKU = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"


def is_accepted(graph, proof):
    return check_certificate(graph, make_certificate(graph, "chromatic_number", proof["colors"] + 1, "sat", proof))


def decide(graph, colors, clique=(), key=0):
    """Whether the graph can be colored, after checking the evidence for the answer."""
    answer, _ = finish(by_sat(ask(graph, colors, clique, key)))
    if isinstance(answer, dict):
        assert answer["colors"] == colors and is_accepted(graph, answer)
        assert refutes(formula(graph, answer), decode(answer["steps"]))
        return False
    assert conflicts(graph, answer) == 0 and set(answer.tolist()) <= set(range(colors))
    return True


def largest_clique(graph):
    return max(nx.find_cliques(nx.from_numpy_array(graph.to_numpy())), key=len)


def sudoku(clues):
    cells = [(cell // 9, cell % 9, cell // 27 * 3 + cell % 9 // 3) for cell in range(81)]
    edges = [(u, v) for u, v in combinations(range(81), 2) if any(map(int.__eq__, cells[u], cells[v]))]
    edges += [(v, 80 + digit) for v in range(81) for digit in range(1, 10) if int(clues[v]) not in (0, digit)]
    return Graph.from_edges(90, edges + list(combinations(range(81, 90), 2)))


def children():
    return {child.pid for child in psutil.Process().children()}


def started(steps):
    """Run until the solver's process is there, and return it."""
    before = children()
    while not (new := children() - before):
        next(steps)
    return psutil.Process(new.pop())


def test_every_small_graph_is_refuted_just_below_its_chromatic_number():
    for index, (graph, colors, _) in enumerate(small_graphs()):
        assert index % 8 or decide(graph, colors)
        assert colors == 0 or not decide(graph, colors - 1)


@pytest.mark.parametrize("seed", range(24))
def test_random_graphs_get_their_chromatic_number_from_any_clique(seed):
    graph = random_graph(14 + seed % 5, [0.3, 0.5, 0.7][seed % 3], seed)
    colors, clique = chromatic_number(graph), largest_clique(graph)
    for size in (0, 2, colors):
        assert decide(graph, colors, clique[:size], seed) and decide(graph, graph.n + 5, clique[:size], seed)
        assert not decide(graph, colors - 1, clique[: min(size, colors - 1)], seed)


@pytest.mark.parametrize("sparse", [False, True])
def test_either_storage_will_do(sparse):
    graph = stored(nx.mycielski_graph(5), sparse)
    assert decide(graph, 5) and not decide(graph, 4)


def test_a_sudoku_is_solved_and_a_wrong_clue_refuted_with_its_rows_columns_and_boxes():
    assert decide(sudoku(SUDOKU), 9, range(81, 90))
    wrong = sudoku("82" + SUDOKU[2:])  # The one solution has a 1 there.
    assert not decide(wrong, 9, range(81, 90))
    assert len(finish(by_sat(ask(wrong, 9, range(81, 90))))[0]["clique_sizes"]) >= 25


def test_a_long_search_gives_the_same_steps_and_proof_each_time_and_another_key_another():
    graph = from_networkx(nx.mycielski_graph(6))
    first, again, other = (finish(by_sat(ask(graph, 5, [0, 1], key))) for key in (1, 1, 2))
    assert first == again and first[0] != other[0]
    assert is_accepted(graph, first[0]) and is_accepted(graph, other[0])


def test_a_proof_keeps_only_the_steps_that_it_needs():
    graph = from_networkx(nx.mycielski_graph(5))
    proof, _ = finish(by_sat(ask(graph, 4)))
    steps, given = decode(proof["steps"]), len(formula(graph, proof))
    assert {hint for _, hints in steps for hint in hints} >= set(range(given + 1, given + len(steps)))


@pytest.mark.parametrize("limit", ["MAX_CLAUSES", "MAX_TRACE"])
def test_it_gives_up_past_its_limits(limit, monkeypatch):
    monkeypatch.setattr(attempts, limit, 3000)
    before = children()
    assert finish(by_sat(ask(HARD, 7)))[0] is None and children() <= before


def test_a_run_that_meets_the_limit_keeps_its_bound_and_leaves_no_process(monkeypatch):
    monkeypatch.setattr(attempts, "MAX_TRACE", 200_000)
    before = children()
    result = lower_bound(HARD, method="sat", time_limit=600)
    assert 4 <= result.lower_bound < 8 and result.stopped_by != "time_limit"
    assert verify(HARD, result.certificate) and children() <= before


def test_a_run_gives_one_certificate_on_any_number_of_workers():
    graph = random_graph(45, 0.5, 1)
    first, second = (lower_bound(graph, method="sat", workers=workers).certificate for workers in (1, 3))
    assert first == second and first["proof"]["kind"] == "lrat"


def test_a_fresh_attempt_answers_where_the_first_is_stuck(monkeypatch):
    real, cliques = search.attempt, []

    def stuck_at_first(formula, *arguments):
        cliques.append(set(formula.order[:2].tolist()))
        return (10**7 for _ in count()) if len(cliques) == 1 else real(formula, *arguments)

    monkeypatch.setattr(search, "attempt", stuck_at_first)
    assert not decide(from_networkx(nx.mycielski_graph(4)), 3) and cliques[0] != cliques[1]


def test_dropping_the_search_ends_its_process():
    steps = by_sat(ask(HARD, 7))
    solver = started(steps)
    assert os.name == "nt" or os.getpgid(solver.pid) != os.getpgid(0)
    steps.close()
    assert not solver.is_running()


def test_it_stops_when_the_budget_does():
    budget = Budget()
    steps = by_sat(ask(HARD, 7, budget=budget))
    solver = started(steps)
    with budget.interruptible():
        signal.raise_signal(signal.SIGINT)
        assert finish(steps) == (None, []) and not solver.is_running()


def test_a_solver_that_is_killed_is_reported():
    steps = by_sat(ask(HARD, 7))
    started(steps).kill()
    with pytest.warns(UserWarning, match="its process ended"):
        assert finish(steps)[0] is None


def test_a_missing_temporary_folder_is_reported(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.warns(UserWarning, match="given up"):
        assert finish(by_sat(ask(from_networkx(nx.mycielski_graph(4)), 3)))[0] is None


def test_the_solver_ends_with_its_input_and_needs_no_site_packages():
    from planted.refutation.sat import cadical

    folder = os.path.dirname(pytest.importorskip("pysolvers").__file__)
    with tempfile.TemporaryFile() as trace:
        done = subprocess.run([sys.executable, "-I", "-S", cadical.__file__, folder, "0"], input=b"", stderr=trace)
    assert done.returncode == 0


def test_a_cut_off_trace_gives_no_proof():
    from planted.refutation.sat.trimming import trim

    trace = bytes([ord("a"), 8, 2, 0, 2, 4, 0, ord("d"), 2, 0, ord("a"), 10, 0, 8, 6, 0])
    assert finish(trim(np.frombuffer(trace, np.uint8), 3))[0] == bytes([2, 0, 1, 2, 0, 0, 4, 3, 0])
    for size in range(13):
        assert finish(trim(np.frombuffer(trace[:size], np.uint8), 3))[0] is None
