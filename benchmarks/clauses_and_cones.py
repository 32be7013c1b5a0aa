"""Clause learning and cones, one question at a time on one core, beside plain CaDiCaL and the exhaustive search."""

import gzip
import json
import math
import time
from itertools import combinations

import networkx as nx
import numpy as np
from harness import public_graph, row, run, timed
from pysat.solvers import Cadical300

import planted
from planted.checker.certificates import check_certificate, make_certificate
from planted.checker.proofs.cones import tower_edges
from planted.graph.hard_parts import hard_parts
from planted.refutation.cones import by_cones
from planted.refutation.sat import by_sat
from planted.runtime.budget import Budget
from planted.search.coloring.question import Question
from planted.search.sets.walks import large_clique

SECONDS = 2
PLAIN_CONFLICTS = 60_000
SUDOKU = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"


def clique_of(graph, colors):
    return np.array(large_clique(graph, Budget(workers=1), 0, work=2e7, goal=colors))[:colors]


def checked(graph, bound, proof):
    document = make_certificate(graph, "chromatic_number", bound, "", proof)
    verdict, seconds = timed(check_certificate, graph, document)
    if not verdict:
        raise RuntimeError(verdict.reason)
    return f"check {seconds:.3f} s, {len(json.dumps(proof)) / 1e3:.0f} kB"


def by_clauses(graph, colors, clique, key):
    start = time.perf_counter()
    steps = by_sat(Question(graph, colors, np.full(graph.n, -1), clique, Budget(time_limit=2 * SECONDS), key))
    try:
        while True:
            next(steps)
    except StopIteration as end:
        answer, seconds = end.value, time.perf_counter() - start
    if answer is None:
        return f"open after {seconds:.1f} s"
    if isinstance(answer, dict):
        return f"refuted in {seconds:.3f} s ({checked(graph, colors + 1, answer)})"
    return f"colored in {seconds:.3f} s" if planted.verify(graph, answer) else "WRONG"


def by_plain_cadical(graph, colors, clique):
    """The assignment encoding with the clique fixed, default options and no proof."""
    start, variables = time.perf_counter(), np.arange(1, graph.n * colors + 1).reshape(-1, colors)
    if graph.edge_count * colors > 2_000_000:
        return "not run"
    with Cadical300() as solver:
        solver.append_formula([[int(variables[v, color])] for color, v in enumerate(clique)] + variables.tolist())
        solver.append_formula((-variables[graph.edges()]).transpose(0, 2, 1).reshape(-1, 2).tolist())
        solver.conf_budget(PLAIN_CONFLICTS)
        ended = solver.solve_limited() is not None
    return f"{'' if ended else 'open after '}{time.perf_counter() - start:.3f} s"


def by_branching(graph, colors, clique):
    order = [*clique.tolist(), *np.setdiff1d(np.arange(graph.n), clique).tolist()]
    proof = {"kind": "branch", "vertices": order, "colors": colors, "first": len(clique)}
    document = make_certificate(graph, "chromatic_number", colors + 1, "", proof)
    verdict, seconds = timed(check_certificate, graph, document, Budget(time_limit=SECONDS / 2, workers=1))
    return f"{'' if verdict.decided else 'open after '}{seconds:.3f} s"


def compare(options, name, graph, colors, target="", clique=None):
    if clique is None:
        graph = graph.subgraph(max(hard_parts(graph, colors, Budget(workers=1))[0], key=len))
        clique = clique_of(graph, colors)
    ours, plain = by_clauses(graph, colors, clique, options.seed), by_plain_cadical(graph, colors, clique)
    row(f"{name}, {colors} colors", target, f"{ours}; CaDiCaL {plain}; branch {by_branching(graph, colors, clique)}")


def suite(options):
    questions = {"mug100_1": 3, "1-FullIns_5": 5, "4-FullIns_5": 8, "5-FullIns_4": 8, "4-Insertions_3": 3}
    questions |= {"queen9_9": 9, "ash608GPIA": 4, "ash958GPIA": 4, "abb313GPIA": 9, "will199GPIA": 7, "le450_15a": 15}
    for name, colors in [*questions.items(), ("abb313GPIA", 8)]:
        if graph := public_graph(options, f"dimacs/{name}.col.b.gz"):
            compare(options, name, graph, colors, "1 s")


def anchored(options, name, n, edges, lists, colors, target):
    """Lists as plain coloring: a clique with a vertex for each color, joined to whatever may not have that color."""
    edges = [*edges, *combinations(range(n, n + colors), 2)]
    edges += [(v, n + color) for v, allowed in lists.items() for color in range(colors) if color not in allowed]
    order = np.random.default_rng(options.seed).permutation(n + colors)
    graph = planted.Graph.from_edges(n + colors, edges).subgraph(order)
    compare(options, name, graph, colors, target, np.flatnonzero(order >= n))


def lists(options):
    cells = [(cell // 9, cell % 9, cell // 27 * 3 + cell % 9 // 3) for cell in range(81)]
    edges = [(u, v) for u, v in combinations(range(81), 2) if any(map(int.__eq__, cells[u], cells[v]))]
    for name, clues in (("a hard Sudoku", SUDOKU), ("with a wrong clue", "82" + SUDOKU[2:])):
        anchored(options, name, 81, edges, {v: [int(c) - 1] for v, c in enumerate(clues) if c != "0"}, 9, "0.1 s")
    for path in sorted(options.graphs.glob("lists/qwhdec*")) if options.graphs else ():
        lines = [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
        numbers = {kind: [[int(x) - 1 for x in line[1:]] for line in lines if line[:1] == [kind]] for kind in "ef"}
        n, allowed = np.max(numbers["e"]) + 1, {v: colors for v, *colors in numbers["f"]}
        anchored(options, path.name.removesuffix(".1.col.gz"), n, numbers["e"], allowed, math.isqrt(n), "")


def families(options):
    def kneser(n, k):
        return nx.complement(nx.Graph((a, b) for a, b in combinations(combinations(range(n), k), 2) if {*a} & {*b}))

    seed = options.seed
    for name, graph, colors in [
        ("G(25, 0.5)", nx.gnp_random_graph(25, 0.5, seed), 5),
        ("G(60, 0.5)", nx.gnp_random_graph(60, 0.5, seed), 10),
        ("G(70, 0.9)", nx.gnp_random_graph(70, 0.9, seed), 27),
        ("G(110, 0.13)", nx.gnp_random_graph(110, 0.13, seed), 5),
        ("G(200, 0.045)", nx.gnp_random_graph(200, 0.045, seed), 4),
        ("G(450, 0.011)", nx.gnp_random_graph(450, 0.011, seed), 3),
        ("Kneser graph K(8, 3)", kneser(8, 3), 3),
        ("Kneser graph K(8, 2)", kneser(8, 2), 5),
        ("line graph of K9", nx.line_graph(nx.complete_graph(9)), 8),
        ("line graph of a cubic graph, 2,000 vertices", nx.line_graph(nx.random_regular_graph(3, 2000, seed)), 3),
        ("square of a 30 by 30 torus", nx.power(nx.grid_2d_graph(30, 30, periodic=True), 2), 5),
        ("square of a 31 by 30 torus", nx.power(nx.grid_2d_graph(31, 30, periodic=True), 2), 5),
    ]:
        graph = planted.Graph.from_numpy(nx.to_numpy_array(graph))
        compare(options, name, graph.subgraph(np.random.default_rng(seed).permutation(graph.n)), colors)


def climb(options, name, graph, goal):
    clique, start = clique_of(graph, goal), time.perf_counter()
    bound, note = len(clique), "nothing"
    for event in by_cones(graph, clique, bound, Budget(), options.seed):
        if isinstance(event, dict) and (bound := len(event["layers"]) + 2) == goal:
            note = f"{time.perf_counter() - start:.3f} s ({checked(graph, bound, event)})"
            break
    row(name, f"{goal} colors", f"clique {len(clique)}, cones {bound}: {note}")


def cones(options):
    goals = {"myciel6": 7, "myciel7": 8}
    goals |= {f"{a}-Insertions_{b}": b + 1 for a, b in [(1, 4), (1, 5), (1, 6), (2, 4), (2, 5), (3, 4), (3, 5), (4, 4)]}
    goals |= {f"{a}-FullIns_{b}": a + b for a in range(1, 6) for b in (3, 4, 5) if a + b < 10}
    for name, goal in goals.items():
        if graph := public_graph(options, f"dimacs/{name}.col.b.gz"):
            climb(options, name, graph, goal)
    rng = np.random.default_rng(options.seed)
    for layers, stray in [([3, 7, 1, 4, 4, 3], 0), ([5, 2, 3, 2], 0), ([4, 3, 2, 3], 0.05)]:
        edges = tower_edges(layers)
        n = int(edges.max()) + 1
        extra = rng.integers(n, size=(int(stray * len(edges)), 2))
        graph = planted.Graph.from_edges(n, np.concatenate([edges, extra[extra[:, 0] != extra[:, 1]]]))
        climb(options, f"layers {layers}, {stray:.0%} stray edges", graph.subgraph(rng.permutation(n)), len(layers) + 2)


if __name__ == "__main__":
    warm = planted.Graph.from_numpy(nx.to_numpy_array(nx.mycielski_graph(4)))
    (
        by_clauses(warm, 3, clique_of(warm, 3), 0),
        by_clauses(warm, 4, np.arange(0), 0),
        by_branching(warm, 3, np.arange(0)),
    )
    run({"suite": suite, "lists": lists, "families": families, "cones": cones}, __doc__)
