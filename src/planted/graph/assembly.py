"""Bit matrices from lists of edges and from dense matrices."""

import numpy as np
from numpy.typing import ArrayLike

from planted.graph import bits
from planted.graph.notes import matrix_notes
from planted.runtime.jit import Array, kernel

_STRIP = 256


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


class Assembly:
    """The bit matrix of `n` vertices, filled a batch of edges at a time.

    Attributes
    ----------
    loops, listed : int
        How many loops, and how many other pairs, have been added, counting repeats.
    """

    def __init__(self, n: int) -> None:
        self._rows = bits.zero_rows(n)
        self.loops = self.listed = 0

    def add(self, ends: Array, first: int = 0) -> None:
        """Add edges, given as u, v, u, v, ... with vertices counted from `first`. The caller checks their range."""
        ends = np.require(ends, np.int64, ["C", "W"]).reshape(-1)
        loops = _set_lower(self._rows, ends, first)
        self.loops += loops
        self.listed += ends.size // 2 - loops

    def finish(self) -> Array:
        """The symmetric bit matrix."""
        bits.mirror_lower(self._rows)
        return self._rows


def has_weights(values: Array) -> bool:
    """Whether matrix entries hold anything but 0 and 1; ValueError if they are not all finite numbers."""
    if values.dtype.kind not in "biufc":
        raise ValueError(f"an adjacency matrix must hold numbers, got {values.dtype}")
    if values.dtype.kind in "fc" and not np.isfinite(values).all():
        raise ValueError("the matrix holds NaN or infinity, which may mean an edge or none: replace them by 1 or 0")
    return values.dtype.kind != "b" and bool(((values != 0) & (values != 1)).any())


def check_size(n: int) -> None:
    """Raise ValueError if a graph of `n` vertices cannot be held. Zeros that are never touched cost nothing."""
    bits.zero_rows(n)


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
