"""How large a graph may be, and which graphs are held as neighbor lists."""

from planted.graph import bits
from planted.runtime.memory import require_memory

MAX_VERTICES = 100_000_000
"""The most vertices a graph may have. A position fits in 27 bits."""

MAX_EDGES = 1_000_000_000
"""The most edges that neighbor lists may hold. They then take 8 GB, and a place in them fits an int32."""

SMALL = 4096
"""Up to this many vertices a bit matrix takes at most 2 MB, and is used whatever the density."""

_PAIRS_PER_EDGE = 64  # At this density the lists take half the memory of the bit matrix.
_BYTES_PER_VERTEX = 12
_BYTES_PER_EDGE = 20  # While the lists are built. They keep 8.


def is_sparse(n: int, edges: float) -> bool:
    """Whether a graph of this size is held as neighbor lists, and not as a bit matrix."""
    return n > bits.MAX_VERTICES or (n > SMALL and _PAIRS_PER_EDGE * edges < n * (n - 1) / 2)


def check_limits(n: int, edges: float = 0) -> None:
    """Raise ValueError if no machine may hold a graph of this size."""
    if not 0 <= n <= MAX_VERTICES:
        raise ValueError(f"a graph must have between 0 and {MAX_VERTICES:,} vertices, got {n:,}")
    if edges > MAX_EDGES and is_sparse(n, edges):
        raise ValueError(
            f"a graph of more than {bits.MAX_VERTICES:,} vertices may have at most {MAX_EDGES:,} edges, "
            f"got {edges:,.0f}"
        )


def check_size(n: int, edges: float = 0) -> None:
    """Raise ValueError, allocating nothing, if a graph of this size is past the limits or the free memory."""
    check_limits(n, edges)
    size = _BYTES_PER_VERTEX * n + _BYTES_PER_EDGE * edges if is_sparse(n, edges) else 8 * n * bits.word_count(n)
    require_memory(size, f"a graph of {n:,} vertices" + (f" and {edges:,.0f} edges" if edges else ""))
