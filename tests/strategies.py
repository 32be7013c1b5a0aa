"""Seeded graphs of the shapes that break kernels: hubs, twins and many components."""

import networkx as nx
import numpy as np

from planted.graph import Graph


def with_hubs(n, rng):
    graph = nx.gnm_random_graph(n, 2 * n, seed=int(rng.integers(1 << 30)))
    for hub in range(min(n, 3)):
        graph.add_edges_from((hub, v) for v in range(hub + 1, n) if hub == 0 or rng.random() < 0.5)
    return graph


def with_twins(n, rng):
    """Most vertices copy the neighbors of an earlier one, and half of those are joined to it too."""
    graph = nx.gnp_random_graph(min(n, 2 + n // 3), min(0.5, 9 / (n + 1)), seed=int(rng.integers(1 << 30)))
    for v in range(len(graph), n):
        twin = int(rng.integers(v))
        graph.add_node(v)
        graph.add_edges_from([(v, u) for u in graph[twin]] + ([(v, twin)] if rng.random() < 0.5 else []))
    return graph


def in_pieces(n, rng):
    """Isolated vertices, paths, cycles, cliques, wheels and dense scraps."""
    shapes = [nx.empty_graph, nx.path_graph, nx.cycle_graph, nx.complete_graph, nx.wheel_graph]
    shapes.append(lambda size: nx.gnp_random_graph(size, 0.6, seed=int(rng.integers(1 << 30))))
    graph = nx.empty_graph(n)
    start = 0
    while start < n:
        size = min(n - start, int(rng.integers(1, 12)))
        graph.add_edges_from((start + u, start + v) for u, v in rng.choice(shapes)(size).edges if u != v)
        start += size
    return graph


def awkward_graphs(sizes=(0, 1, 2, 9, 63, 64, 65, 130), seed=0):
    """Shuffled networkx graphs on the vertices 0 to n − 1, of each shape and size."""
    rng = np.random.default_rng(seed)
    for n in sizes:
        for shape in (with_hubs, with_twins, in_pieces):
            order, graph = rng.permutation(n).tolist(), nx.empty_graph(n)
            graph.add_edges_from((order[u], order[v]) for u, v in shape(n, rng).edges)
            yield graph


def stored(reference, sparse):
    """A networkx graph on 0 to n − 1 as a `Graph` that is worked on as lists or as bits, whatever its size."""
    graph = Graph.from_edges(len(reference), np.array(reference.edges, np.int64).reshape(-1, 2))
    graph.sparse = sparse
    return graph


def both_storages(*arguments, **options):
    """Pairs of an awkward networkx graph and the same graph in one storage."""
    for reference in awkward_graphs(*arguments, **options):
        yield reference, stored(reference, False)
        yield reference, stored(reference, True)
