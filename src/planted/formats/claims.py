"""A solution in any form that a caller may pass, as labels for a graph."""

import os
from typing import Any

from planted.formats.listings import listing_of
from planted.formats.matching import StatedSolution, match
from planted.formats.solution_reading import is_certificate, read_solution
from planted.graph import Graph
from planted.graph.notes import warn
from planted.runtime.jit import Array


def solution_for(graph: Graph, claim: Any, name: str) -> StatedSolution:
    """What any solution that `verify` takes states about the graph. Nothing is checked.

    Vertices go by name wherever the solution has names. A ValueError names the argument `name`.
    """
    try:
        if isinstance(claim, str | os.PathLike):
            return read_solution(claim, graph)
        if is_certificate(claim):
            raise ValueError("a certificate is not a solution")
        solution = match(graph.names, listing_of(claim))
    except ValueError as error:
        raise ValueError(f"{name} does not fit the graph: {error}") from None
    warn(solution.notes)
    return solution


def labels_for(graph: Graph, claim: Any, name: str) -> Array:
    """A label for each vertex, or −1 for none, as `solution_for` reads them.

    >>> labels_for(Graph.from_edges(3, [(0, 1)]), [{2, 0}, {1}], "start").tolist()
    [0, 1, 0]
    """
    return solution_for(graph, claim, name).labels
