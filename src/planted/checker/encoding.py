"""The formula that an ``lrat`` proof refutes: it has a solution exactly if the graph has a coloring.

Take any proper coloring, and renumber its colors in the order in which they first appear along the vertices. Let the
variable of (v, c) say that v has color c. Every color that is struck from a list is then one that the vertex does not
have, and every clause is true. So a refutation of the formula rules out every coloring.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from planted.graph import Graph
from planted.runtime.effort import Steps
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

MAX_PAIRS = 1 << 25
"""The most that vertices times colors may be, and likewise the members of all the cliques times colors."""

MAX_ORDERED = 256
"""The most vertices along which the order of first appearance is stated. Those clauses grow with its square."""

SHORT_LIST = 32
"""A vertex with at most this many colors left is said to have only one. Those clauses grow with its square."""

_BLOCK = 1 << 17  # Pairs of a color and an edge or vertex in one block: about a millisecond.
_FIXED_AT_ONCE = 1 << 12  # About a hundredth of a second. With one color, the first round fixes every vertex.
_BYTES_PER_VERTEX = 150  # Mostly its entry in `fixed`.
_ROUND_WORK, _FIXED_WORK, _STRIKE_WORK = 10_000, 1500, 10


class Encoding:
    """The formula for coloring `graph` with `colors` colors. Run `strike` before anything else.

    Attributes
    ----------
    lists : numpy.ndarray
        For each vertex and color, whether the vertex may still have the color.
    variables : numpy.ndarray
        The variable of each such pair, counted from 1 row by row, and 0 for the other pairs.
    fixed : list of (int, int)
        The vertices that came down to one color, each with that color, in the order in which they did.
    """

    def __init__(self, graph: Graph, colors: int) -> None:
        if graph.n * colors > MAX_PAIRS:
            raise ValueError(f"vertices times colors must be at most {MAX_PAIRS:,}, got {graph.n * colors:,}")
        require_memory((_BYTES_PER_VERTEX + 16 * colors) * graph.n + 80 * graph.edge_count, "the formula")
        self.n, self.colors = graph.n, colors
        self.starts, self.neighbors = graph.neighbor_lists()
        self.lists = np.arange(colors) <= np.arange(graph.n)[:, None]
        self.fixed: list[tuple[int, int]] = []

    def strike(self) -> Steps[None]:
        """In rounds, take the color of each vertex that has come down to one from the lists of its neighbors."""
        lists = self.lists
        fixed = np.flatnonzero(lists.sum(axis=1) == 1)
        while fixed.size:
            colors, shortened = lists[fixed].argmax(axis=1), []
            for start in range(0, fixed.size, _FIXED_AT_ONCE):
                some = slice(start, start + _FIXED_AT_ONCE)
                shortened.append(self._fix(fixed[some], colors[some]))
                degrees = self.starts[fixed[some] + 1] - self.starts[fixed[some]]
                yield _FIXED_WORK * degrees.size + _STRIKE_WORK * int(degrees.sum())
            touched = np.unique(np.concatenate(shortened))
            fixed = touched[lists[touched].sum(axis=1) == 1]
            yield _ROUND_WORK + touched.size * self.colors
        self.variables = lists.cumsum(dtype=np.int32).reshape(lists.shape) * lists

    def _fix(self, vertices: Array, colors: Array) -> Array:
        """Strike the color of each vertex from its neighbors' lists. Return the neighbors that lost one."""
        shortened = []
        for v, color in zip(vertices.tolist(), colors.tolist(), strict=True):
            self.fixed.append((v, color))
            nearby = self.neighbors[self.starts[v] : self.starts[v + 1]]
            shortened.append(nearby[self.lists[nearby, color]])
            self.lists[shortened[-1], color] = False
        return np.concatenate(shortened)

    def clause_blocks(self, ordered: int, cliques: Sequence[Array]) -> Iterator[Array]:
        """All the clauses in order, as the rows of some arrays. A literal is a variable or its negative; 0 is none.

        Raises ValueError if one of `cliques` is not a clique that must use all the colors left to its members.
        """
        tails = np.repeat(np.arange(self.n), np.diff(self.starts))
        forward = tails < self.neighbors
        tails, heads = tails[forward], self.neighbors[forward]
        step = _BLOCK // (self.colors + 1) + 1
        for start in range(0, self.n, step):
            yield self.variables[start : start + step]
        for start in range(0, tails.size, step):
            yield self._differ(tails[start : start + step], heads[start : start + step])
        for start in range(0, self.n, step // 8 + 1):
            yield self._only_one(self.variables[start : start + step // 8 + 1])
        for v in np.flatnonzero(self.lists[:ordered].sum(axis=1) > 1).tolist():
            yield self._after_the_color_before(v)
        edges = tails * self.n + heads
        for clique in cliques:
            yield self._each_color_occurs(clique, edges)

    def _differ(self, tails: Array, heads: Array) -> Array:
        shared = self.lists[tails] & self.lists[heads]
        return -np.column_stack((self.variables[tails][shared], self.variables[heads][shared]))

    def _only_one(self, variables: Array) -> Array:
        """The variables of one vertex are consecutive, so each excludes those from there to the vertex's last."""
        short = variables[np.count_nonzero(variables, axis=1) <= SHORT_LIST]
        rows, colors = np.nonzero(short)
        own, last = short[rows, colors], short.max(axis=1, initial=0)[rows]
        which, gaps = np.nonzero(np.arange(1, SHORT_LIST) <= (last - own)[:, None])
        return -np.column_stack((own[which], own[which] + gaps + 1)).astype(np.int32)

    def _after_the_color_before(self, v: int) -> Array:
        """If v has color c, an earlier vertex has c − 1. That goes unsaid where one can have nothing else."""
        earlier = self.lists[:v]
        taken = earlier[earlier.sum(axis=1) == 1].any(axis=0)
        before = np.flatnonzero(self.lists[v, 1:] & ~taken[:-1])
        return np.column_stack((-self.variables[v, before + 1], self.variables[:v, before].T))

    def _each_color_occurs(self, clique: Array, edges: Array) -> Array:
        """The members of a clique differ, so if they have no more colors between them than members, they use all."""
        if not 2 <= clique.size <= self.colors or (np.diff(clique) <= 0).any():
            raise ValueError('each of "cliques" must list from 2 to "colors" vertices, in increasing order')
        pairs = (clique[:, None] * self.n + clique)[clique[:, None] < clique]
        if (edges.searchsorted(pairs, "left") == edges.searchsorted(pairs, "right")).any():
            raise ValueError('one of "cliques" is not a clique')
        present = self.lists[clique].any(axis=0)
        if present.sum() > clique.size:
            raise ValueError('one of "cliques" has more colors to choose from than members')
        return self.variables[clique].T[present]
