"""How fast walks branch, which sets the thresholds of sparse graphs."""

from planted.graph.packed import Graph


def branching(graph: Graph) -> float:
    """The mean number of other edges at the end of a random edge. In G(n, p) it is the mean degree."""
    degrees = graph.degrees()
    return float(degrees @ (degrees - 1)) / max(1, 2 * graph.edge_count)
