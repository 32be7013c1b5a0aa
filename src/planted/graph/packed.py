"""The graph type."""

import copy
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planted.graph import bits, neighbors
from planted.graph.assembly import Assembly, pack_matrix
from planted.graph.limits import SMALL, is_sparse
from planted.graph.neighbors import NeighborLists
from planted.graph.notes import loop_notes, size_text, warn
from planted.graph.subsets import ChosenNames, as_positions
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

_WORD = np.dtype(np.uint64)


@lru_cache(maxsize=64)
def _is_packed(shape: tuple[int, ...]) -> bool:
    """Whether this is the shape of a bit matrix. Kernels do not check their indices."""
    return len(shape) == 2 and shape[1] == bits.word_count(shape[0])


class Graph:
    """An undirected graph without loops.

    It chooses its own storage: neighbor lists, 8 bytes an edge, if it is large and sparse, and otherwise one bit a
    pair, n²/8 bytes. Methods take and return vertex *positions*, 0 to n − 1. Results show vertices under their `names`.

    Attributes
    ----------
    n : int
        The number of vertices.
    names : sequence
        What the user calls each vertex: a `range` only if the source gave no names (from 1 in a DIMACS file).
    notes : tuple of str
        What was dropped or assumed in making the graph from its source, such as loops or weights.
    lists : dict or None
        The colors that the source allows each vertex, by name, if it restricts them.

    Examples
    --------
    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> path, path.degrees().tolist()
    (Graph(3 vertices, 2 edges), [1, 2, 1])
    """

    def __init__(
        self,
        rows: Array | NeighborLists,
        *,
        names: Sequence[Hashable] | None = None,
        notes: Sequence[str] = (),
        lists: dict[Hashable, Collection[Hashable]] | None = None,
    ) -> None:
        if isinstance(rows, NeighborLists):
            self.n, self._neighbor_lists = len(rows.starts) - 1, rows
        elif isinstance(rows, np.ndarray) and rows.dtype == _WORD and _is_packed(rows.shape):
            self.n, self.rows = len(rows), rows
        else:
            raise TypeError("rows must be a packed bit matrix: make a graph with Graph.from_numpy or Graph.from_edges")
        self.names, self.notes, self.lists = self._checked_names(names), tuple(notes), lists
        self.derived: dict[str, Any] = {}  # What other modules have worked out from the edges, such as the cores.

    def _checked_names(self, names: Sequence[Hashable] | None) -> Sequence[Hashable]:
        if names is not None and len(names) != self.n:
            raise ValueError(f"names must have one entry for each of the {self.n} vertices, got {len(names)}")
        return range(self.n) if names is None else names

    @classmethod
    def from_numpy(cls, adjacency: ArrayLike) -> "Graph":
        """The graph of a square matrix, with an edge wherever an entry or its mirror image is not zero.

        Loops, weights and asymmetry are dropped with an `InputWarning`. NaN and infinity are refused.

        >>> Graph.from_numpy([[0, 1], [1, 0]])
        Graph(2 vertices, 1 edge)
        """
        rows, notes = pack_matrix(adjacency)
        warn(notes)
        return cls(rows, notes=notes)

    @classmethod
    def from_edges(cls, n: int, edges: ArrayLike) -> "Graph":
        """The graph on `n` vertices with the given pairs of positions as edges. Loops are dropped, with a warning."""
        pairs = np.asarray(edges)
        if pairs.size and (pairs.shape[-1:] != (2,) or pairs.dtype.kind not in "iu"):
            raise ValueError(f"edges must be pairs of integers, got shape {pairs.shape} of {pairs.dtype}")
        if pairs.size and not 0 <= pairs.min() <= pairs.max() < n:
            raise ValueError(f"edges must join vertices from 0 to {n - 1}, got {pairs.min()} to {pairs.max()}")
        assembly = Assembly(n)
        assembly.add(pairs)
        warn(notes := loop_notes(assembly.loops))
        return cls(assembly.finish(), notes=notes)

    @classmethod
    def from_lists(cls, starts: ArrayLike, ends: ArrayLike) -> "Graph":
        """The graph in which the neighbors of v are ``ends[starts[v] : starts[v + 1]]``, in order.

        The arrays are checked in linear time, and kept without a copy if they are int64 and int32.

        >>> Graph.from_lists([0, 1, 3, 4], [1, 0, 2, 1])
        Graph(3 vertices, 2 edges)
        """
        return cls(neighbors.checked(starts, ends))

    def renamed(self, names: Sequence[Hashable] | None, *, notes: Sequence[str] | None = None) -> "Graph":
        """The same edges, not copied, under other names (or none) and with no `lists`. `notes` replace the graph's."""
        graph = copy.copy(self)
        graph.names, graph.lists = self._checked_names(names), None
        graph.notes = self.notes if notes is None else tuple(notes)
        return graph

    # A graph is made with one of the next two, which then hides the method. The other is worked out if it is needed.

    @cached_property
    def rows(self) -> Array:
        """The symmetric bit matrix, of shape (n, words), with a zero diagonal. It must not be changed.

        For a sparse graph it is built on first use, or refused with a ValueError if n² bits are too many.
        """
        return neighbors.to_rows(self._neighbor_lists)

    @cached_property
    def _neighbor_lists(self) -> NeighborLists:
        return neighbors.from_rows(self.rows, self._row_degrees)

    @cached_property
    def _row_degrees(self) -> Array:
        return bits.count_within(self.rows, bits.pack(np.ones(self.n, bool)))

    @cached_property
    def sparse(self) -> bool:
        """Whether the graph is worked on as neighbor lists. This depends only on its numbers of vertices and edges."""
        return self.n > SMALL and is_sparse(self.n, self.edge_count)

    @cached_property
    def edge_count(self) -> int:
        """The number of edges."""
        return int(self.degrees().sum()) // 2

    @property
    def density(self) -> float:
        """The share of vertex pairs that are edges; 0 if there are no pairs."""
        return 2 * self.edge_count / max(1, self.n * (self.n - 1))

    def degrees(self) -> Array:
        """The number of neighbors of each vertex, as a new array, in O(n) time after the first call."""
        if "_neighbor_lists" in vars(self):
            return self._neighbor_lists.starts[1:] - self._neighbor_lists.starts[:-1]
        return self._row_degrees.copy()

    def neighbors(self, vertex: int) -> Array:
        """The positions of a vertex's neighbors, in order."""
        if self.sparse:
            starts, ends = self._neighbor_lists
            return ends[starts[:-1][vertex] : starts[1:][vertex]].astype(np.int64)
        return np.flatnonzero(bits.unpack(self.rows[vertex], self.n))

    def neighbor_lists(self) -> NeighborLists:
        """Where each vertex's neighbors start, with the total last; and all the neighbors, vertex by vertex, in order.

        The arrays, of int64 and int32, are the graph's own, and must not be changed.
        """
        return self._neighbor_lists

    def common_neighbors(self, vertex: int) -> Array:
        """The number of neighbors that each vertex shares with `vertex`."""
        if self.sparse:
            return np.bincount(neighbors.gather(self._neighbor_lists, self.neighbors(vertex)), minlength=self.n)
        return bits.count_within(self.rows, self.rows[vertex])

    def edge_blocks(self, *, lower: bool = False) -> Iterator[Array]:
        """The edges (u, v), u < v (or with `lower`, u > v), in order, as arrays of bounded size with two columns."""
        if self.sparse:
            yield from neighbors.edge_blocks(self._neighbor_lists, lower)
            return
        step = max(1, bits.rows_per_piece(self.rows) // 16)
        for start in range(0, self.n, step):
            first, stop = (0, (start + step) // 64 + 1) if lower else (start // 64, None)
            row, column = bits.set_bits(self.rows[start : start + step, first:stop])
            u, v = row + start, column + 64 * first
            kept = u > v if lower else u < v
            yield np.column_stack((u[kept], v[kept]))

    def edges(self) -> Array:
        """All edges (u, v), u < v, in order, as one array with two columns."""
        require_memory(32 * self.edge_count, f"a list of {self.edge_count:,} edges")
        return np.concatenate([np.empty((0, 2), np.int64), *self.edge_blocks()])

    def to_numpy(self) -> Array:
        """The adjacency matrix, as n² booleans."""
        require_memory(self.n**2, f"a dense matrix of {self.n:,} vertices")
        return bits.unpack(self.rows, self.n)

    def complement(self) -> "Graph":
        """The graph on the same vertices with exactly the other pairs as edges. It takes n² bits."""
        rows = neighbors.to_rows(self._neighbor_lists) if self.sparse else bits.zero_rows(self.n)
        np.bitwise_xor(rows if self.sparse else self.rows, bits.pack(np.ones(self.n, bool)), out=rows)
        bits.flip(rows, np.arange(self.n), np.arange(self.n))
        return Graph(rows, names=self.names, notes=self.notes)

    def subgraph(self, vertices: ArrayLike, budget: Budget | None = None) -> "Graph":
        """The graph induced on `vertices`: distinct positions, in their new order, or a mask of one boolean a vertex.

        Vertices keep their names. If the names are only the positions, they become the new positions, so that a
        permutation shuffles the graph and leaves no trace.

        >>> path = Graph.from_edges(3, [(0, 1), (1, 2)]).renamed("abc")
        >>> path.subgraph([2, 1]).names, path.subgraph([True, False, True])
        (['c', 'b'], Graph(2 vertices, 0 edges))
        """
        chosen = as_positions(vertices, self.n)
        unnamed = isinstance(self.names, range) and self.names == range(self.n)
        names = None if unnamed else ChosenNames(self.names, chosen)
        if self.sparse:
            return Graph(neighbors.induce(self._neighbor_lists, chosen, budget or Budget(workers=1)), names=names)
        return Graph(bits.induce(self.rows, chosen, budget), names=names)

    def __eq__(self, other: object) -> bool:
        """Whether two graphs have the same edges between the same positions, whatever their names."""
        if not isinstance(other, Graph) or (self.n, self.edge_count) != (other.n, other.edge_count):
            return False
        if self.sparse:
            return all(map(np.array_equal, self._neighbor_lists, other._neighbor_lists))
        return np.array_equal(self.rows, other.rows)

    def __repr__(self) -> str:
        return f"Graph({size_text(self.n, self.edge_count)})"
