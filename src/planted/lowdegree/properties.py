"""All the graphs on a few vertices that have a property, and distributions on them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from planted.graph import Graph, bits
from planted.models import Model, Sample
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator
from planted.shapes import words
from planted.shapes.catalog import all_graphs
from planted.shapes.partitions import set_partitions

_GRAPHS_PER_PIECE = 1 << 14


@dataclass(frozen=True, eq=False)
class Family:
    """One graph, as a word, from each isomorphism class that has a property, and labels that show it has."""

    graphs: Array
    labels: Array
    cliques: bool = False


def _fitting(n: int, candidates: Array, cliques: bool, budget: Budget) -> Family:
    """The graphs in which the classes of some candidate labeling are all cliques, or all independent."""
    pairs = list(combinations(range(n), 2))
    patterns = np.zeros(len(candidates), np.int64)
    for u, v in pairs:
        patterns += ((candidates[:, u] == candidates[:, v]) & (candidates[:, u] >= 0)) * words.word_of([(u, v)])
    graphs = words.words_of(all_graphs(n))
    faults, found = graphs ^ words.word_of(pairs if cliques else []), np.empty(len(graphs), np.int64)
    budget.split(
        lambda start, stop: words.first_disjoint(faults[start:stop], patterns, found[start:stop]),
        len(graphs),
        grain=_GRAPHS_PER_PIECE,
    )
    return Family(graphs[found >= 0], candidates[found[found >= 0]], cliques)


def colorable(n: int, q: int, budget: Budget) -> Family:
    """The q-colorable graphs."""
    return _fitting(
        n, np.array([labels for labels in set_partitions(n) if max(labels) + 1 == min(q, n)]), False, budget
    )


def with_clique(n: int, k: int, budget: Budget) -> Family:
    """The graphs that contain a k-clique."""
    candidates = [[0 if v in members else -1 for v in range(n)] for members in combinations(range(n), k)]
    return _fitting(n, np.array(candidates), True, budget)


def satisfying(n: int, predicate: Callable[[Graph], object], budget: Budget) -> Family:
    """The graphs for which `predicate` holds."""
    graphs = all_graphs(n)
    kept = np.zeros(len(graphs), bool)
    for index, graph in enumerate(graphs):
        budget.report("graphs", index, len(graphs))
        rows = bits.zero_rows(n)
        rows[:, 0] = graph
        kept[index] = bool(predicate(Graph(rows)))
    if not kept.any():
        raise ValueError(f"no graph on {n} vertices satisfies the predicate")
    return Family(words.words_of(graphs[kept]), np.full((int(kept.sum()), n), -1, np.int64))


@dataclass(frozen=True)
class GraphMixture(Model):
    """One of a list of graphs, drawn by its chance, with its vertices shuffled.

    Attributes
    ----------
    edges : tuple
        Each graph's edges.
    chances : tuple of float
    labels : tuple
        Each graph's coloring or clique; −1 for a vertex in no class.
    """

    edges: tuple[tuple[tuple[int, int], ...], ...]
    chances: tuple[float, ...]
    labels: tuple[tuple[int, ...], ...]
    _cliques: bool = field(default=False, compare=False)

    @property
    def cliques(self) -> bool:
        return self._cliques

    def _draw(self, key: int, budget: Budget) -> Sample:
        random = generator(key, "mixture")
        chosen, order = random.choice(len(self.chances), p=self.chances), random.permutation(self.n)
        return Sample(
            Graph.from_edges(self.n, self.edges[chosen]).subgraph(order), np.array(self.labels[chosen])[order]
        )

    def __repr__(self) -> str:
        return f"GraphMixture(n={self.n}, {len(self.chances)} graphs)"
