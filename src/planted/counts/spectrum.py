"""Products of the bit matrix with real vectors, and its extreme eigenvalues. No dense matrix is formed.

Vectors are rounded to 32-bit fixed point and summed exactly, so a product is the same on any machine and any number
of threads.
"""

import math
from collections.abc import Callable

import numpy as np

from planted.counts.codegrees import is_small
from planted.counts.signed import check_center
from planted.counts.sparse import adjacency_matrix
from planted.graph import Graph, GraphLike, as_graph
from planted.runtime.budget import Budget
from planted.runtime.jit import Array, kernel
from planted.runtime.memory import aligned_zeros, require_memory
from planted.runtime.streams import Seed, as_key, generator
from planted.runtime.vectors import lane_sum, load, select, splat, store

_WIDTH = 16
_ROWS_PER_TABLE = 4096
_EXACT_VERTICES = 400
_SPARSE_DENSITY = 1 / 64


@kernel
def _sum_by_tables(octets: Array, columns: Array, tables: Array, out: Array) -> None:
    """The method of four Russians: tabulate the 256 sums of each eight entries, and look up one a byte."""
    for first in range(0, len(columns), 64):
        for table in range(8):
            base = table * 256 * _WIDTH
            for bit in range(8):
                entry = load(columns, (first + 8 * table + bit) * _WIDTH)
                for low in range(base, base + (_WIDTH << bit), _WIDTH):
                    store(tables, low + (_WIDTH << bit), load(tables, low) + entry)
        for v in range(len(out)):
            total = load(out, v * _WIDTH)
            for table in range(8):
                total += load(tables, (table * 256 + octets[v, (first >> 3) + table]) * _WIDTH)
            store(out, v * _WIDTH, total)


@kernel
def _sum_by_masks(quarters: Array, column: Array, out: Array) -> None:
    """For a single vector: each 16 bits of a row choose among 16 entries."""
    zero = splat(np.int32(0))
    for v in range(len(out)):
        a = b = c = d = zero
        for w in range(len(column) // 64):
            a += select(quarters[v, 4 * w], load(column, 64 * w), zero)
            b += select(quarters[v, 4 * w + 1], load(column, 64 * w + 16), zero)
            c += select(quarters[v, 4 * w + 2], load(column, 64 * w + 32), zero)
            d += select(quarters[v, 4 * w + 3], load(column, 64 * w + 48), zero)
        out[v] = lane_sum(a + b + c + d)


def _fixed_point(vectors: Array, width: int) -> tuple[Array, Array]:
    """Columns as int32, padded to whole words, and their units. No sum of a column's entries can overflow."""
    mass = np.abs(vectors).sum(axis=0, dtype=np.float64)
    unit = np.where(mass > 0, mass, 1) / 2.1e9
    columns = aligned_zeros((-(-len(vectors) // 64) * 64, width), np.int32)
    columns[: len(vectors), : vectors.shape[1]] = np.rint(vectors / unit)
    return columns, unit


def adjacency_product(graph: Graph, vectors: Array, budget: Budget | None = None) -> Array:
    """The 0/1 adjacency matrix times a vector, or times a block of column vectors.

    Takes n²/8 vector additions for each 16 columns, and little memory beyond the result. Each entry of a column is
    rounded by at most 2.4e-10 of the column's 1-norm.

    Parameters
    ----------
    graph : Graph
    vectors : numpy.ndarray
        Finite reals, of shape (n,) or (n, k).
    budget : Budget, optional
        Only its threads are used: the result is always complete.

    Returns
    -------
    numpy.ndarray
        float32, of the same shape as `vectors`.

    Examples
    --------
    >>> adjacency_product(Graph.from_edges(3, [(0, 1), (1, 2)]), np.array([1.0, 2.0, 4.0])).tolist()
    [2.0, 5.0, 2.0]
    """
    if vectors.ndim not in (1, 2) or len(vectors) != graph.n:
        raise ValueError(f"vectors must have one row for each of the {graph.n} vertices, got shape {vectors.shape}")
    require_memory(4 * vectors.size, "a product with the adjacency matrix")
    budget = budget or Budget()
    out = np.empty(vectors.shape, np.float32)
    if vectors.ndim == 1:
        column, unit = _fixed_point(vectors[:, None], 1)
        quarters, grain = graph.rows.view(np.uint16), max(1, (1 << 24) // max(1, graph.n))
        budget.split(
            lambda start, stop: _sum_by_masks(quarters[start:stop], column, out[start:stop]), graph.n, grain=grain
        )
        return (out * unit).astype(np.float32)

    def fill(first: int) -> None:
        columns, unit = _fixed_point(vectors[:, first : first + _WIDTH], _WIDTH)
        tables = aligned_zeros((8, 256, _WIDTH), np.int32)
        for start in range(0, graph.n, _ROWS_PER_TABLE):
            octets = graph.rows[start : start + _ROWS_PER_TABLE].view(np.uint8)
            sums = aligned_zeros((len(octets), _WIDTH), np.int32)
            _sum_by_tables(octets, columns, tables, sums)
            out[start : start + len(octets), first : first + _WIDTH] = sums[:, : len(unit)] * unit

    budget.map(fill, range(0, vectors.shape[1], _WIDTH), quick=is_small(graph))
    return out


def _is_sparse(graph: Graph) -> bool:
    return not is_small(graph) and graph.density <= _SPARSE_DENSITY


def _lanczos_steps(n: int) -> int:
    """Enough to resolve the edge of a random graph's spectrum, where gaps are n^(−2/3) of its width."""
    return 20 + round(6 * n ** (1 / 3))


def spectrum_work(graph: Graph) -> float:
    """Roughly, the vector operations that `extreme_eigenvalues_estimate` takes."""
    return _lanczos_steps(graph.n) * (8 * graph.edge_count if _is_sparse(graph) else graph.n**2 / 16)


def _lanczos(multiply: Callable[[Array], Array], start: Array, steps: int, budget: Budget) -> Array:
    """Ritz values, in order. Lost orthogonality only repeats values, so the basis need not be kept."""
    current, previous = start / np.linalg.norm(start), np.zeros_like(start)
    diagonal, couplings = [], [0.0]
    for step in range(steps):
        budget.report("eigenvalues", step, steps)
        image = multiply(current) - couplings[-1] * previous
        diagonal.append(float((image * current).sum()))
        image -= diagonal[-1] * current
        couplings.append(math.sqrt((image * image).sum()))
        if couplings[-1] <= 1e-4 * max(couplings) or budget.exhausted:
            break
        current, previous = image / couplings[-1], current
    return np.linalg.eigvalsh(np.diag(diagonal) + np.diag(couplings[1:-1], -1))


def extreme_eigenvalues_estimate(
    graph: GraphLike, *, p: float = 0.5, rng: Seed = 0, budget: Budget | None = None
) -> tuple[float, float]:
    """The least and greatest eigenvalues of the signed adjacency matrix, with entries (edge − p)/√(p(1 − p)).

    At p = 1/2 this is the paper's ±1 matrix, with a zero diagonal. In G(n, p) both are near ±2√n. Up to 400 vertices
    they are found by a dense solver. Beyond, 6 n^(1/3) + 20 Lanczos steps of n²/16 vector additions each estimate them
    from the inside, so they prove no bound.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    p : float
        The edge probability at which to center, strictly between 0 and 1.
    rng : seed
        Chooses the starting vector.
    budget : Budget, optional
        Threads and progress. If it runs out, the steps made so far give the estimate.

    Examples
    --------
    >>> [round(value, 6) for value in extreme_eigenvalues_estimate(Graph.from_edges(3, [(0, 1), (1, 2)]))]
    [-2.0, 1.0]
    """
    graph, budget = as_graph(graph), budget or Budget()
    check_center(p)
    if graph.n == 0:
        raise ValueError("a graph with no vertices has no eigenvalues")
    if graph.n <= _EXACT_VERTICES:
        values = np.linalg.eigvalsh(graph.to_numpy() - p * (1 - np.eye(graph.n)))
    else:
        sparse = adjacency_matrix(graph).astype(float) if _is_sparse(graph) else None

        def multiply(vector: Array) -> Array:
            image = adjacency_product(graph, vector, budget) if sparse is None else sparse @ vector
            return image - p * (vector.sum() - vector)

        start = generator(as_key(rng), "lanczos").standard_normal(graph.n)
        values = _lanczos(multiply, start, _lanczos_steps(graph.n), budget)
    deviation = math.sqrt(p * (1 - p))
    return float(values[0]) / deviation, float(values[-1]) / deviation
