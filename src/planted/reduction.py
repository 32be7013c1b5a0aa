"""The paper's reductions from planted clique: Theorem 2.7 and Remark 2.8."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from planted.checker.solutions import check_sets
from planted.graph import Graph, GraphLike, as_graph, bits
from planted.graph.partitions import classes_of
from planted.models import ErdosRenyi
from planted.runtime.arguments import as_integer
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key, derive, generator
from planted.solving import find_cliques


@dataclass(frozen=True, eq=False)
class Padding:
    """A graph with cliques added on new vertices.

    Attributes
    ----------
    graph : Graph
        The padded graph, with its vertices in random order.
    origin : numpy.ndarray
        Each vertex's position in the original graph, or −1 for a new one.
    labels : numpy.ndarray
        The added clique that each vertex is in, or −1 for an original one.
    """

    graph: Graph
    origin: Array = field(repr=False)
    labels: Array = field(repr=False)


def add_cliques(graph: GraphLike, count: int, k: int, *, rng: Seed = None) -> Padding:
    """Add `count` cliques of `k` new vertices each, join every other new pair by a fair coin, and shuffle.

    PC(N, k) becomes `PartialCliques` with count + 1 cliques, and G(N, 1/2) becomes the same with `count`. The paper
    omits the shuffle, without which the result is not a sample of the model. It takes two copies of the result.

    >>> add_cliques(ErdosRenyi(20).sample(rng=0).graph, 3, 5, rng=0).graph.n
    35
    """
    graph, key = as_graph(graph), as_key(rng)
    count, k = as_integer(count, "count", 0), as_integer(k, "k", 1)
    old, n = graph.n, graph.n + count * k
    labels = np.concatenate([np.full(old, -1), np.repeat(np.arange(count), k)])
    rows = ErdosRenyi(n).sample(rng=derive(key, "coins")).graph.rows
    rows[:old] &= ~bits.as_row(np.arange(old), n)
    rows[:old, : graph.rows.shape[1]] |= graph.rows
    for members in classes_of(labels):
        rows[members] |= bits.as_row(members, n)
        bits.flip(rows, members, members)
    order = generator(key, "shuffle").permutation(n)
    return Padding(Graph(rows).subgraph(order), np.where(order < old, order, -1), labels[order])


def decide_planted_clique(
    graph: GraphLike, k: int, q: int, *, recovery: Callable[[Graph], Any] | None = None, rng: Seed = 0
) -> bool:
    """Theorem 2.7: tell PC(N, k) from G(N, 1/2) with any algorithm that recovers MC(n, q, δ).

    The graph is padded with q − 1 cliques, so n = N + (q − 1)k. The answer is True if `recovery` returns q disjoint
    cliques of size k, one of them among the original vertices. They are checked, so True proves that the graph has a
    k-clique. False proves nothing.

    Parameters
    ----------
    graph : Graph, or a networkx graph, matrix or edge table
    k, q : int
    recovery : callable, optional
        Takes the padded graph. Returns a label for each vertex, −1 for none, or a result with such ``.labels``.
        By default, `planted.find_cliques`.
    rng : int or numpy.random.Generator

    Examples
    --------
    >>> from planted import PlantedClique
    >>> decide_planted_clique(PlantedClique(200, 25).sample(rng=0).graph, 25, 4)
    True
    """
    q = as_integer(q, "q", 1)
    padding = add_cliques(graph, q - 1, k, rng=rng)
    answer = recovery(padding.graph) if recovery else find_cliques(padding.graph, k, count=q)
    labels = np.asarray(getattr(answer, "labels", answer))
    if labels.shape != (padding.graph.n,):
        raise ValueError(f"recovery must return {padding.graph.n} labels, got an array of shape {labels.shape}")
    cliques = [members for members in classes_of(labels) if len(members) >= k]
    inside = any(np.sum(padding.origin[members] >= 0) >= k for members in cliques)
    return len(cliques) >= q and inside and check_sets(padding.graph, cliques, cliques=True).valid


def detect_one_clique(graph: GraphLike, k: int, q: int, test: Callable[[Graph], bool], *, rng: Seed = 0) -> bool:
    """Remark 2.8: tell one planted k-clique from none, given a `test` that is True on q + 1 cliques and False on q.

    >>> from planted import PlantedClique
    >>> detect_one_clique(PlantedClique(200, 25).sample(rng=0).graph, 25, 2, lambda g: len(find_cliques(g).sets) > 2)
    True
    """
    return bool(test(add_cliques(graph, q, k, rng=rng).graph))
