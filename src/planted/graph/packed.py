"""The graph type."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from planted.graph import bits
from planted.graph.assembly import Assembly, pack_matrix
from planted.graph.notes import loop_notes, size_text, warn
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

_WORD = np.dtype(np.uint64)


@lru_cache(maxsize=64)
def _is_packed(shape: tuple[int, ...]) -> bool:
    """Whether this is the shape of a bit matrix. Kernels do not check their indices."""
    return len(shape) == 2 and shape[1] == bits.word_count(shape[0])


class Graph:
    """An undirected graph without loops, one bit a pair: n²/8 bytes.

    Methods take and return vertex *positions*, 0 to n − 1. Results show vertices under their `names`.

    Attributes
    ----------
    rows : numpy.ndarray
        The symmetric bit matrix, of shape (n, words), with a zero diagonal. It must not be changed.
    names : sequence
        What the user calls each vertex: a `range` only if the source gave no names (from 1 in a DIMACS file).
    notes : tuple of str
        What was dropped or assumed in making the graph from its source, such as loops or weights.

    Examples
    --------
    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> path, path.degrees().tolist()
    (Graph(3 vertices, 2 edges), [1, 2, 1])
    """

    def __init__(self, rows: Array, *, names: Sequence[Hashable] | None = None, notes: Sequence[str] = ()) -> None:
        if not (isinstance(rows, np.ndarray) and rows.dtype == _WORD and _is_packed(rows.shape)):
            raise TypeError("rows must be a packed bit matrix: make a graph with Graph.from_numpy or Graph.from_edges")
        if names is not None and len(names) != len(rows):
            raise ValueError(f"names must have one entry for each of the {len(rows)} vertices, got {len(names)}")
        self.rows = rows
        self.names: Sequence[Hashable] = range(len(rows)) if names is None else names
        self.notes = tuple(notes)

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

    @property
    def n(self) -> int:
        """The number of vertices."""
        return len(self.rows)

    @cached_property
    def edge_count(self) -> int:
        """The number of edges."""
        return int(self.degrees().sum()) // 2

    @property
    def density(self) -> float:
        """The share of vertex pairs that are edges; 0 if there are no pairs."""
        return 2 * self.edge_count / max(1, self.n * (self.n - 1))

    def degrees(self) -> Array:
        """The number of neighbors of each vertex."""
        return bits.count_within(self.rows, bits.pack(np.ones(self.n, bool)))

    def neighbors(self, vertex: int) -> Array:
        """The positions of a vertex's neighbors, in order."""
        return np.flatnonzero(bits.unpack(self.rows[vertex], self.n))

    def neighbor_lists(self) -> tuple[Array, Array]:
        """Where each vertex's neighbors start, with the total last; and all the neighbors, vertex by vertex."""
        require_memory(64 * self.edge_count, f"a list of {self.edge_count:,} edges")
        step = bits.rows_per_piece(self.rows)
        pieces = [bits.set_bits(self.rows[start : start + step])[1] for start in range(0, self.n, step)]
        return np.append(0, np.cumsum(self.degrees())), np.concatenate([np.empty(0, np.int64), *pieces])

    def common_neighbors(self, vertex: int) -> Array:
        """The number of neighbors that each vertex shares with `vertex`."""
        return bits.count_within(self.rows, self.rows[vertex])

    def edge_blocks(self, *, lower: bool = False) -> Iterator[Array]:
        """The edges (u, v), u < v (or with `lower`, u > v), in order, as arrays of bounded size with two columns."""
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
        """The graph on the same vertices with exactly the other pairs as edges."""
        rows = bits.zero_rows(self.n)
        np.bitwise_xor(self.rows, bits.pack(np.ones(self.n, bool)), out=rows)
        bits.flip(rows, np.arange(self.n), np.arange(self.n))
        return Graph(rows, names=self.names, notes=self.notes)

    def subgraph(self, vertices: ArrayLike, budget: Budget | None = None) -> "Graph":
        """The graph induced on distinct `vertices`, renumbered from 0 in the order given. A permutation shuffles."""
        chosen = np.asarray(vertices, np.int64)
        if chosen.size and not 0 <= chosen.min() <= chosen.max() < self.n:
            raise ValueError(f"vertices must be from 0 to {self.n - 1}, got {chosen.min()} to {chosen.max()}")
        return Graph(bits.induce(self.rows, chosen, budget))

    def __eq__(self, other: object) -> bool:
        """Whether two graphs have the same edges between the same positions, whatever their names."""
        return isinstance(other, Graph) and np.array_equal(self.rows, other.rows)

    def __repr__(self) -> str:
        return f"Graph({size_text(self.n, self.edge_count)})"
