"""Slow, obvious answers that share no code with the package."""

import networkx as nx
import numpy as np

from planted import Graph


def from_networkx(graph):
    return Graph.from_numpy(nx.to_numpy_array(graph))


def conflicts(graph, labels):
    return int(np.triu(graph.to_numpy() & (labels[:, None] == labels)).sum())


def is_independent(graph, vertices):
    return len(set(vertices)) == len(vertices) and not graph.to_numpy()[np.ix_(vertices, vertices)].any()


def same_partition(first, second):
    return np.array_equal(first[:, None] == first, second[:, None] == second)


def chromatic_number(graph):
    adjacency = graph.to_numpy()

    def colorable(labels, colors):
        v = len(labels)
        allowed = set(range(min(colors, max(labels, default=-1) + 2)))
        return v == graph.n or any(
            colorable([*labels, c], colors) for c in allowed - {labels[u] for u in range(v) if adjacency[v, u]}
        )

    return next(colors for colors in range(graph.n + 1) if colorable([], colors))


def clique_number(graph):
    return max(map(len, nx.find_cliques(nx.from_numpy_array(graph.to_numpy()))), default=0)
