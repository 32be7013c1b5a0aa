"""Exact counts of maps, or homomorphisms: every count of copies, signed or not, is a polynomial in them.

A map sends a small shape's vertices to a graph's, not always to distinct ones, so that edges go to edges.
"""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from planted.counts import walks
from planted.counts.four_cliques import four_clique_work, four_cliques
from planted.counts.pieces import Unfinished, exact_dot
from planted.counts.products import neighbor_sums
from planted.counts.sparse import OPERATIONS_PER_STEP, Ranked
from planted.graph import Graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.shapes import Shape, as_shape


@dataclass
class _Known:
    """What has been counted in one graph. One pass yields many counts, so they are kept as long as the graph lives."""

    maps: dict[Shape, int] = field(default_factory=dict)
    onward: Array | None = None
    short: walks.ShortWalks | None = None
    ranked: Ranked | None = None


_KNOWN: dict[int, _Known] = {}  # A Graph is not hashable.


class Census:
    """Counts in one graph, on its bit matrix or its neighbor lists. Each raises `Unfinished` if the budget runs out."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        if id(graph) not in _KNOWN:
            weakref.finalize(graph, _KNOWN.pop, id(graph), None)
        self._graph, self._budget, self._known = graph, budget, _KNOWN.setdefault(id(graph), _Known())
        self._degrees = graph.degrees()

    def maps(self, shape: Shape) -> int:
        """The maps of a connected shape that merging and deleting can make from a countable one."""
        if shape not in self._known.maps:
            self._known.maps[shape] = _formulas()[shape](self)
        return self._known.maps[shape]

    def work(self, name: str) -> float:
        """Roughly, the vector operations in the longest pass that a shape needs. For K4 count triangles first."""
        graph = self._graph
        if name in ("edge", "2-path", "3-star"):
            return graph.n
        length = {"5-cycle": 5, "6-cycle": 6}.get(name, 4)
        if graph.sparse:
            ranked = self._ranked()
            steps = {"K4": ranked.four_clique_steps(self._triangle_estimate()), "K2,3": ranked.biclique_steps}
            return OPERATIONS_PER_STEP * max(ranked.walk_steps[length], steps.get(name, 0))
        cliques = four_clique_work(graph, self._triangle_estimate()) if name == "K4" else 0
        return max(walks.walk_work(graph, length), cliques)

    def _triangle_estimate(self) -> int:
        if self._known.short is not None:
            return self.maps(as_shape("triangle")) // 6
        return 0 if self._graph.sparse else self.maps(as_shape("2-path")) // 6

    def _ranked(self) -> Ranked:
        if self._known.ranked is None:
            self._known.ranked = Ranked(self._graph, self._budget)
        return self._known.ranked

    def _onward(self) -> Array:
        """The walks of two steps from each vertex."""
        if self._known.onward is None:
            self._known.onward = neighbor_sums(self._graph, self._degrees, self._budget)
        return self._known.onward

    def _short(self) -> walks.ShortWalks:
        if self._known.short is None and self._budget.exhausted:
            raise Unfinished
        if self._known.short is None and self._graph.sparse:
            self._known.short = self._ranked().short_walks(self._onward(), self._budget)
        elif self._known.short is None:
            self._known.short = walks.short_walks(self._graph, self._budget)
        return self._known.short

    def _closed_walks(self, length: int) -> int:
        if self._graph.sparse:
            return self._ranked().closed_walks(length, self._budget)
        return walks.closed_walks(self._graph, length, self._budget)

    def _four_cliques(self) -> int:
        triangles = self.maps(as_shape("triangle")) // 6
        if self._short().chords == 6 * triangles:  # No edge is on two triangles.
            return 0
        if self._graph.sparse:
            return self._ranked().four_cliques(triangles, self._budget)
        return four_cliques(self._graph, triangles, self._budget)

    def _third_powers(self) -> int:
        """Σ C³, by c³ = 6·(c choose 3) + 3c² − 2c off the diagonal."""
        short, d = self._short(), self._degrees
        if short.third_powers is not None:
            return short.third_powers
        retracing = 3 * short.fourth_powers + exact_dot(d, np.abs(d - 2), np.abs(d - 3)) - 4 * exact_dot(d)
        return 12 * self._ranked().bicliques(self._budget) + retracing


@cache
def _formulas() -> dict[Shape, Callable[[Census], int]]:
    """A tree or a triangle with tails is a product, at one vertex, of the walks that start there.

    Each key lists a shape's edges.
    """
    formulas: dict[str, Callable[[Census], int]] = {
        "ab": lambda c: exact_dot(c._degrees),
        "ab ac": lambda c: exact_dot(*[c._degrees] * 2),
        "ab ac ad": lambda c: exact_dot(*[c._degrees] * 3),
        "ab ac ad ae": lambda c: exact_dot(*[c._degrees] * 4),
        "ab ac cd": lambda c: exact_dot(c._degrees, c._onward()),
        "ab ac ad de": lambda c: exact_dot(c._degrees, c._degrees, c._onward()),
        "ab bc ad de": lambda c: exact_dot(c._onward(), c._onward()),
        "ab bc ad de ef": lambda c: exact_dot(c._onward(), neighbor_sums(c._graph, c._onward(), c._budget)),
        "ab bc ca": lambda c: exact_dot(c._short().triangles),
        "ab bc ca ad": lambda c: exact_dot(c._short().triangles, c._degrees),
        "ab bc ca ad ae": lambda c: exact_dot(c._short().triangles, c._degrees, c._degrees),
        "ab bc ca ad de": lambda c: exact_dot(c._short().triangles, c._onward()),
        "ab bc cd da": lambda c: c._short().fourth_powers,
        "ab bc cd da ac": lambda c: c._short().chords,
        "ab bc cd da ae": lambda c: c._short().tails,
        "ab bc ca ad de ea": lambda c: exact_dot(*[c._short().triangles] * 2),
        "ab bc cd da ac bd": lambda c: 24 * c._four_cliques(),
        "ab bc cd de ea": lambda c: c._closed_walks(5),
        "ab bc cd de ef fa": lambda c: c._closed_walks(6),
        "ac ad ae bc bd be": lambda c: c._third_powers(),
    }
    return {as_shape(edges.split()): formula for edges, formula in formulas.items()}
