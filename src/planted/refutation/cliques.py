"""Method ``clique``: a clique needs a color for each vertex, and holds at most one vertex of an independent set."""

from planted.refutation.attempt import Attempt
from planted.runtime.jit import Array
from planted.runtime.streams import derive
from planted.search.cliques import large_clique
from planted.search.dsatur import dsatur

_SEARCHED_VERTICES = 4000


def find_clique(attempt: Attempt, work: float) -> Array:
    """A large clique, found with at most `work`. In a large graph only a dense part is searched."""
    vertices, subgraph = attempt.densest(_SEARCHED_VERTICES)
    key = derive(attempt.key, "clique")
    attempt.spend(work)
    return vertices[large_clique(subgraph, attempt.budget, key, work=work, goal=attempt.target)]


def by_clique(attempt: Attempt, work: float) -> None:
    """Bound the colors by a clique."""
    attempt.offer("clique", {"kind": "clique", "vertices": find_clique(attempt, work).tolist()})


def by_partition(attempt: Attempt) -> None:
    """Bound the independent sets by a partition into cliques."""
    attempt.spend(attempt.graph.n**2 / 4)
    attempt.offer("clique", {"kind": "partition", "labels": dsatur(attempt.complement).tolist()})
