"""The facts that show whether a file was read as it was meant."""

from dataclasses import dataclass

import numpy as np

from planted.graph import GraphLike, as_graph


@dataclass(frozen=True)
class Summary:
    """The size and the degrees of a graph. Degrees are 0 if it has no vertex."""

    vertices: int
    edges: int
    density: float
    min_degree: int
    max_degree: int
    isolated: int


def summarize(graph: GraphLike) -> Summary:
    """Count the vertices, edges and degrees of a graph, in time linear in its storage.

    >>> summarize(np.array([[0, 1], [1, 0]]))
    Summary(vertices=2, edges=1, density=1.0, min_degree=1, max_degree=1, isolated=0)
    """
    graph = as_graph(graph)
    degrees = graph.degrees()
    least, most = int(degrees.min(initial=graph.n)), int(degrees.max(initial=0))
    return Summary(graph.n, graph.edge_count, graph.density, least, most, int(np.count_nonzero(degrees == 0)))
