"""`planted solve` on 40 generated graphs, beside plain CaDiCaL."""

import argparse
import multiprocessing
import time
from functools import partial
from itertools import combinations, count, product

import networkx as nx
import numpy as np
from harness import Solved, heading, row, solve_and_verify, suite_options
from pysat.solvers import Cadical300

import planted


def geometric(n, radius, seed):
    return nx.random_geometric_graph(n, radius, seed=seed)


def line_of_regular(n, degree, seed):
    return nx.line_graph(nx.random_regular_graph(degree, n, seed))


def line_of_complete(n, seed):
    return nx.line_graph(nx.complete_graph(n))


def kneser(n, k, seed):
    return nx.Graph((a, b) for a, b in combinations(combinations(range(n), k), 2) if not {*a} & {*b})


def queens(rows, columns, seed):
    pairs = combinations(product(range(rows), range(columns)), 2)
    return nx.Graph(((a, b), (c, d)) for (a, b), (c, d) in pairs if a == c or b == d or abs(a - c) == abs(b - d))


def timetable(exams, students, seed):
    """Exams clash if a student sits both. Each sits four of one department's 25, and one of any department."""
    rng, graph = np.random.default_rng(seed), nx.empty_graph(exams)
    popularity = 1 / np.arange(2, 27)
    for _ in range(students):
        own = 25 * rng.integers(exams // 25) + rng.choice(25, 4, replace=False, p=popularity / popularity.sum())
        graph.add_edges_from(combinations({*own.tolist(), int(rng.integers(exams))}, 2))
    return graph


def tower(*layers, seed):
    """Generalized Mycielskians, one over another, starting from an edge."""
    graph = nx.path_graph(2)
    for height in layers:
        path = nx.path_graph(height)
        path.add_edge(0, 0)
        cone = nx.tensor_product(path, graph)
        cone.add_edges_from(("apex", (height - 1, v)) for v in graph)
        graph = nx.convert_node_labels_to_integers(cone)
    return graph


def gnp(n, p, seed):
    return nx.gnp_random_graph(n, p, seed)


FAMILIES = {
    geometric: [(200, 0.3), (300, 0.5), (500, 0.2), (1000, 0.15), (5000, 0.04)],
    line_of_regular: [(2000, 3), (101, 4), (200, 7)],
    line_of_complete: [(11,), (20,)],
    kneser: [(8, 2), (10, 2), (8, 3), (9, 3), (10, 4)],
    queens: [(6, 9), (7, 10), (8, 9), (9, 10), (10, 12)],
    timetable: [(100, 300), (200, 1500), (400, 2000), (400, 8000), (1000, 10_000)],
    tower: [(2, 3, 4), (4, 2, 3), (5, 2, 3, 2), (3, 1, 4, 2, 1), (2, 3, 2, 3, 2), (3, 7, 1, 4, 4)],
    gnp: [(n, 0.05) for n in (160, 200, 240)] + [(n, 0.5) for n in (70, 80, 90)] + [(n, 0.9) for n in (90, 110, 130)],
}
GRAPHS = {
    "-".join(map(str, [family.__name__, *sizes])): partial(family, *sizes)
    for family, members in FAMILIES.items()
    for sizes in members
}


def _ascend(n, edges, clique, pipe):
    """For each number of colors from the clique's size up, send whether the plain encoding has a solution."""
    pipe.send(None)
    for colors in count(len(clique)):
        variables = np.arange(1, n * colors + 1).reshape(n, colors)
        with Cadical300() as solver:
            solver.append_formula([[int(variables[v, color])] for color, v in enumerate(clique)] + variables.tolist())
            for color in range(colors):
                solver.append_formula((-variables[edges, color]).tolist())
            pipe.send(solver.solve())


def plain_cadical(graph, time_limit):
    """Its lower bound, whether that was met, and its seconds. Its clique and start-up are free; it writes no proof."""
    clique = planted.lower_bound(graph, method="clique", time_limit=1).certificate["proof"].get("vertices", [])
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_ascend, args=(graph.n, graph.edges(), clique, theirs), daemon=True)
    child.start()
    theirs.close()
    try:
        ours.recv()
        start, bound, met = time.perf_counter(), len(clique), False
        while not met and ours.poll(max(0, start + time_limit - time.perf_counter())):
            met = ours.recv()
            bound += not met
        return bound, met, time.perf_counter() - start
    finally:
        child.kill()
        child.join()


def main():
    options = suite_options(argparse.ArgumentParser(description=__doc__), lambda _: GRAPHS, time_limit=10)
    ours = theirs = 0
    heading("Graph", "Vertices", "Edges", *Solved.TITLES, "CaDiCaL", "CaDiCaL, s")
    for name in options.names:
        graph = planted.Graph.from_numpy(nx.to_numpy_array(GRAPHS[name](seed=options.seed), dtype=bool))
        graph = graph.subgraph(np.random.default_rng(options.seed).permutation(graph.n))
        result = solve_and_verify(graph, options.time_limit)
        bound, met, seconds = plain_cadical(graph, options.time_limit)
        if bound > result.colors or (met and bound < result.lower_bound):
            raise RuntimeError(f"the two solvers disagree on {name}")
        row(name, graph.n, graph.edge_count, *result.cells(), bound if met else f"{bound}..", f"{seconds:.1f}")
        ours, theirs = ours + result.optimal, theirs + met
    print(f"\nOf {len(options.names)} graphs, planted proved {ours} optimal, and plain CaDiCaL {theirs}.")


if __name__ == "__main__":
    main()
