"""A graph's storage, from lists of edges and from dense matrices."""

import numpy as np
from numpy.typing import ArrayLike

from planted.graph import bits
from planted.graph.limits import MAX_EDGES, check_limits, check_size, is_sparse
from planted.graph.neighbors import NeighborLists
from planted.graph.notes import matrix_notes
from planted.graph.sorting import sort_into_lists
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import require_memory

_STRIP = 256
_BLOCK = 1 << 21  # Vertices in a block of waiting edges: 8 MB, and some milliseconds of work for one thread.


@kernel
def _set_lower(rows: Array, ends: Array, first: int) -> int:
    loops = 0
    for i in range(0, ends.size, 2):
        high, low = max(ends[i], ends[i + 1]) - first, min(ends[i], ends[i + 1]) - first
        if high == low:
            loops += 1
        else:
            rows[high, low >> 6] |= np.uint64(1) << np.uint64(low & 63)
    return loops


@kernel
def _copy_without_loops(ends: Array, first: int, out: Array) -> int:
    at = 0
    for i in range(0, ends.size, 2):
        out[at], out[at + 1] = ends[i] - first, ends[i + 1] - first
        at += 2 * (ends[i] != ends[i + 1])
    return at


class Assembly:
    """The storage of a graph of `n` vertices, filled a batch of edges at a time.

    Edges wait in blocks, to be sorted into neighbor lists, unless and until there are enough of them for a bit matrix.

    Attributes
    ----------
    loops, listed : int
        How many loops, and how many other pairs, have been added, counting repeats.
    """

    def __init__(self, n: int) -> None:
        check_size(n)
        self._n = n
        self._rows = None if is_sparse(n, 0) else bits.zero_rows(n)
        self._blocks: list[Array] = []
        self._room = np.empty(0, np.int32)  # The part of the last block that is still free.
        self.loops = self.listed = 0

    def add(self, ends: Array, first: int = 0) -> None:
        """Add edges, given as u, v, u, v, ... with vertices counted from `first`. The caller checks their range."""
        ends = np.asarray(ends).reshape(-1)
        if self._rows is None and not is_sparse(self._n, self.listed + ends.size // 2):
            self._rows = bits.zero_rows(self._n)
            for block in self._take_blocks():
                _set_lower(self._rows, block.astype(np.int64), 0)
        while ends.size:
            size = _BLOCK if self._rows is not None else self._make_room()
            batch, ends = np.require(ends[:size], np.int64, ["C", "W"]), ends[size:]
            if self._rows is None:
                kept = _copy_without_loops(batch, first, self._room)
                self._room, loops = self._room[kept:], (batch.size - kept) // 2
            else:
                loops = _set_lower(self._rows, batch, first)
            self.loops += loops
            self.listed += batch.size // 2 - loops

    def _make_room(self) -> int:
        if not self._room.size:
            if self.listed > 2 * MAX_EDGES:  # Too many even if each is listed twice.
                check_limits(self._n, self.listed)
            require_memory(12 * self.listed, f"sorting the first {self.listed:,} edges")
            self._room = np.empty(_BLOCK, np.int32)
            self._blocks.append(self._room)
        return self._room.size

    def _take_blocks(self) -> list[Array]:
        blocks = self._blocks
        if blocks:
            blocks[-1] = blocks[-1][: _BLOCK - self._room.size]
        self._blocks, self._room = [], np.empty(0, np.int32)
        return blocks

    def finish(self, budget: Budget | None = None) -> Array | NeighborLists:
        """The symmetric bit matrix or the neighbor lists, to be passed to `Graph`. Call it once."""
        if self._rows is None:
            return sort_into_lists(self._n, self._take_blocks(), budget or Budget())
        bits.mirror_lower(self._rows, budget)
        return self._rows


def has_weights(values: Array) -> bool:
    """Whether matrix entries hold anything but 0 and 1; ValueError if they are not all finite numbers."""
    if values.dtype.kind not in "biufc":
        raise ValueError(f"an adjacency matrix must hold numbers, got {values.dtype}")
    if values.dtype.kind in "fc" and not np.isfinite(values).all():
        raise ValueError("the matrix holds NaN or infinity, which may mean an edge or none: replace them by 1 or 0")
    return values.dtype.kind != "b" and bool(((values != 0) & (values != 1)).any())


def side_of(shape: tuple[int, ...]) -> int:
    """The number of vertices of an adjacency matrix of this shape."""
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"an adjacency matrix must be square, got shape {shape}")
    return shape[0]


def _is_signed(matrix: Array) -> bool:
    """Whether this is the paper's form of an adjacency matrix: 1 for an edge and −1 for none."""
    negative = False
    for v, row in enumerate(matrix):
        others = np.delete(row, v)
        if not ((others == 1) | (others == -1)).all():
            return False
        negative |= bool((others == -1).any())
    return negative


def pack_matrix(adjacency: ArrayLike) -> tuple[Array, list[str]]:
    """The bit matrix of a dense adjacency matrix, and the notes on it. It is read in strips, to save memory."""
    if hasattr(adjacency, "tocsr"):
        raise TypeError("this matrix is sparse: pass it to any function as it is, or to planted.graph.as_graph")
    matrix = np.asarray(np.ma.filled(adjacency, 0))
    n = side_of(matrix.shape)
    rows = bits.zero_rows(n)
    asymmetric = weighted = False
    for start in range(0, n, _STRIP):
        strip = slice(start, start + _STRIP)
        weighted |= has_weights(matrix[strip])
        lower = matrix[strip, : strip.stop] != 0
        upper = (matrix[: strip.stop, strip] != 0).T.copy()
        asymmetric |= bool((lower != upper).any())
        lower |= upper
        lower[:, start:] = np.tril(lower[:, start:], -1)
        packed = bits.pack(lower)
        rows[strip, : packed.shape[1]] = packed
    if weighted and _is_signed(matrix):
        raise ValueError("the matrix is all 1 and -1, so that every pair would be an edge: pass `matrix > 0`")
    bits.mirror_lower(rows)
    return rows, matrix_notes(loops=int(np.count_nonzero(matrix.diagonal())), asymmetric=asymmetric, weighted=weighted)
