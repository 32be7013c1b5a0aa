"""The Bethe Hessian, H(r) = (r² − 1)I − rA + D: a spectrum that chance hubs do not disturb, however sparse the graph.

With r² the mean number of ways on from the end of an edge, H(r) and H(−r) have a negative eigenvalue for each class
but one of a planting above the Kesten–Stigum threshold (Saade, Krzakala and Zdeborová, 2014). Scaling by the diagonal
keeps the signs of eigenvalues, so those are the eigenvalues beyond 1 and beyond −1 of one matrix, S·A·S with
S² = r/(D + r² − 1). What the degrees predict, ddᵀ/Σd, is taken off A, which removes the one that every graph has.
"""

import math
from collections.abc import Iterator

import numpy as np

from planted.counts.pieces import Unfinished
from planted.counts.products import list_product
from planted.counts.spectrum import extremes
from planted.graph import Graph
from planted.graph.branching import branching
from planted.runtime.blas import blas_threads
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import generator

LEAST_BRANCHING = 1.5
"""With fewer ways on from an edge, a random graph is mostly small trees, and its spectrum has no edge to test."""

_WIDTHS = (16, 64)
_FULL = 3 / 4  # The last columns of a block converge too slowly to be relied on.
_BULK_MARGIN = 0.01
_MOST_ENTRIES = 1 << 24  # Of a block wider than the first.
_GAIN = 1e4  # The most that a round may amplify one direction over another: float32 then keeps three digits of both.
_FAINTEST = 1 / 16  # Eigenvalues are sought down to this share of the extreme one's distance from the edge.
_MOST_STEPS = 400
_INSIDE = 1.01  # Lanczos estimates lie a little inside the spectrum.


class BetheHessian:
    """The scaled matrix of a graph whose `branching` is above 1. A product takes one pass over the edges."""

    def __init__(self, graph: Graph, key: int, budget: Budget) -> None:
        self._graph, self._key, self._budget = graph, key, budget
        degrees, square = graph.degrees(), branching(graph)
        scales = np.sqrt(math.sqrt(square) / (degrees + square - 1))
        self._scales = scales.astype(np.float32)[:, None]
        self._usual = (scales * degrees / math.sqrt(2 * graph.edge_count)).astype(np.float32)[:, None]
        bottom, top = extremes(
            lambda vector: self._times(vector.astype(np.float32)[:, None])[:, 0], graph.n, key, budget
        )
        self.values = {1: top, -1: bottom}
        if budget.exhausted:
            raise Unfinished

    def _times(self, block: Array) -> Array:
        image = list_product(self._graph, block * self._scales, self._budget)
        image *= self._scales
        image -= self._usual * np.einsum("i,ij->j", self._usual[:, 0], block)
        return image

    def count_beyond(self, side: int, edge: float, fence: float) -> tuple[int, bool]:
        """Estimate how many eigenvalues lie beyond ``side * fence``, when the rest end at about ``side * edge``.

        Also returns whether the count is cut short by the most that can be found. It is never too high.
        """
        n = self._graph.n
        for width in (width for width in _WIDTHS if width == _WIDTHS[0] or n * width <= _MOST_ENTRIES):
            block = generator(self._key, "classes").standard_normal((n, min(n, width)), np.float32)
            for stage in self._rounds(side, edge, fence):
                block = self._filter(block, *stage)
                with blas_threads(1):  # On such narrow blocks more threads only wait for each other.
                    block = _orthonormal(block)
                    count = int(np.sum(side * np.linalg.eigvalsh(block.T @ self._times(block)) > fence))
                if count >= _FULL * width:
                    break
            else:
                return max(1, count), False
        return count, True

    def _rounds(self, side: int, edge: float, fence: float) -> Iterator[tuple[float, float, int]]:
        """Chebyshev polynomials for subspace iteration: the center and radius of where each is small, and its degree.

        The first remove the bulk of the spectrum, which takes few steps. The rest tell the edge from what is beyond it.
        """
        extreme, far = max(fence, side * self.values[side]), _INSIDE * min(side * self.values[-side], -edge)
        sought = max(fence, edge + _FAINTEST * (extreme - edge))
        for end in (edge - _BULK_MARGIN * (edge - far), edge):
            center, radius = (end + far) / 2, (end - far) / 2
            fastest, slowest = (math.acosh((value - center) / radius) for value in (extreme, sought))
            steps = min(_MOST_STEPS, math.ceil(math.log(4 * math.sqrt(self._graph.n)) / slowest))
            rounds = math.ceil(steps * fastest / math.acosh(_GAIN))
            for done in range(rounds):
                self._budget.report("classes", done, rounds)
                yield side * center, radius, math.ceil(steps / rounds)

    def _filter(self, block: Array, center: float, radius: float, degree: int) -> Array:
        previous = np.zeros_like(block)
        for step in range(degree):
            if self._budget.exhausted:
                raise Unfinished
            image = self._times(block)
            image -= center * block
            image *= (2 if step else 1) / radius
            image -= previous
            previous, block = block, image
        return block


def _orthonormal(block: Array) -> Array:
    """A basis of the columns' span, less any direction that rounding has swamped."""
    wide = block.astype(float)
    lengths, directions = np.linalg.eigh(wide.T @ wide)
    kept = lengths > 1e-12 * lengths[-1]
    return np.asarray(wide @ (directions[:, kept] / np.sqrt(lengths[kept])), np.float32)
