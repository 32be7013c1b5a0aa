"""How the signed counts on up to four vertices, at p = 1/2, depend on single pairs."""

import numpy as np

from planted.counts.codegrees import PANEL, as_panel, common_neighbor_counts, is_small, panel_products
from planted.graph import Graph, bits
from planted.runtime.budget import Budget
from planted.runtime.jit import Array


def _dot(left: Array, right: Array) -> Array:
    return np.einsum("ij,ij->i", left, right).astype(float)


class _SignedMatrix:
    """The ±1 matrix Y with a zero diagonal, its row sums and its square. Small integers are exact in float32."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        self.graph = graph
        self.signs = 2 * graph.to_numpy().astype(np.float32) - 1
        np.fill_diagonal(self.signs, 0)
        self.sums = self.signs.sum(axis=1)
        # Y = 2A − J + I, and the row sums of Y are 2·degree − n + 1.
        self.square = 4 * common_neighbor_counts(graph, range(graph.n), budget).astype(np.float32)
        self.square += 2 * self.signs
        self.square -= self.sums
        self.square -= self.sums[:, None] + (graph.n - 2)
        np.fill_diagonal(self.square, graph.n - 1)

    def times_sets(self, flags: Array) -> Array:
        """Y times each of up to 64 rows of booleans."""
        inside = panel_products(as_panel(bits.pack(flags), self.graph.n), self.graph.rows).T[: len(flags)]
        return 2 * inside.astype(np.float32, order="C") - flags.sum(axis=1, keepdims=True, dtype=np.float32) + flags

    def derivatives(self, i: Array, j: Array) -> dict[str, Array]:
        """With i and j taken out of the graph, u and w are their rows, and `degrees` are the row sums of the rest."""
        own, rest = self.signs[i, j][:, None], self.graph.n - 2
        u, w = self.signs[i], self.signs[j]
        u_onward, w_onward = self.square[i] - own * w, self.square[j] - own * u
        u[np.arange(len(i)), j] = w[np.arange(len(i)), i] = 0
        both, degrees = u * w, self.sums - u - w
        a, b, shared = (rows.sum(axis=1).astype(float) for rows in (u, w, both))
        shared_degrees = _dot(both, degrees)
        return {
            "edge": np.ones(len(i)),
            "2-path": a + b,
            "triangle": shared,
            "3-star": (a * a + b * b) / 2 - rest,
            "3-path": a * b - shared + _dot(u + w, degrees),
            "4-cycle": _dot(u_onward, w),
            "paw": (_dot(u, u_onward) + _dot(w, w_onward)) / 2 + shared_degrees + (shared - 1) * (a + b),
            "diamond": (shared * shared - rest) / 2 + _dot(both, u_onward + w_onward),
            "K4": shared_degrees / 2 - _dot(both, self.times_sets(both < 0)),
        }


def derivatives(graph: Graph, i: Array, j: Array, budget: Budget) -> dict[str, Array]:
    """For each connected shape on up to four vertices, the derivative of its signed count in each pair (i, j).

    Counts are linear in each pair, so turning a non-edge into an edge adds twice the derivative. Takes 12 n² bytes,
    and n²/512 vector operations a pair.
    """
    matrix = _SignedMatrix(graph, budget)
    parts = budget.map(
        lambda start: matrix.derivatives(i[start : start + PANEL], j[start : start + PANEL]),
        range(0, len(i), PANEL),
        quick=is_small(graph),
    )
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
