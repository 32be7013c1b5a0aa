"""A planted coloring whose dependent edges cancel the signed count of every connected shape on up to four vertices."""

import math
import warnings
from dataclasses import dataclass

import numpy as np

from planted.counts.derivatives import derivatives
from planted.counts.signed import count_within_budget
from planted.graph import Graph
from planted.models.base import Model, Sample
from planted.models.cliques import ErdosRenyi
from planted.models.labels import QuietColoring
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory
from planted.runtime.streams import derive, generator
from planted.shapes import SHAPE_NAMES, as_shape

MAX_VERTICES = 5000
"""The most vertices of a whitened sample. Counting K4s, in every round, takes time n⁴."""

_TOLERANCE = 0.1
_ROUNDS = 40
_PATIENCE = 3
_FEWEST_CANDIDATES = 2048
_MOST_CANDIDATES = 1 << 17
_LARGEST_CHANCE = 0.4


def _deviation(name: str, n: int) -> float:
    """The standard deviation of a signed count in G(n, 1/2)."""
    return math.sqrt(as_shape(name).copies(n))


def _z_scores(graph: Graph, budget: Budget) -> dict[str, float]:
    shapes = {name: as_shape(name) for name in SHAPE_NAMES if as_shape(name).vertices <= min(4, graph.n)}
    return {name: count_within_budget(graph, shapes[name], 0.5, budget) / _deviation(name, graph.n) for name in shapes}


def _flipped(graph: Graph, free: Array, errors: dict[str, float], random: np.random.Generator, budget: Budget) -> Graph:
    """One Newton step: flip some of the `free` pairs so that each z-score is expected to fall by its error.

    With e_H the change that flipping a pair makes to shape H, it flips with chance max(0, Σ θ_H e_H). About half of
    the pairs have a positive sum, so the expected change is half the Gram matrix of e, times θ. Only a random sample
    of the pairs is considered, a few for each flip needed.
    """
    adjacency, wanted = graph.to_numpy(), -np.array(list(errors.values()))
    size = int(np.clip(3 * graph.n * np.linalg.norm(wanted), _FEWEST_CANDIDATES, _MOST_CANDIDATES))
    i, j = np.divmod(random.choice(free, min(size, len(free)), replace=False), graph.n)
    slopes = derivatives(graph, i, j, budget)
    effects = np.array([slopes[name] / _deviation(name, graph.n) for name in errors]) * np.where(adjacency[i, j], -2, 2)
    chances = np.linalg.lstsq(effects @ effects.T / 2, wanted)[0] @ effects
    # A long step is cut short: the counts are not linear in many flips at once.
    limit = _LARGEST_CHANCE * min(1, math.sqrt(len(free) / len(i)) / 3)
    chosen = random.random(len(i)) * max(1, math.sqrt(np.mean(chances**2)) / limit) < chances
    adjacency[i[chosen], j[chosen]] ^= True
    adjacency[j[chosen], i[chosen]] ^= True
    return Graph.from_numpy(adjacency)


def _steer(graph: Graph, colors: Array, target: dict[str, float], key: int, budget: Budget) -> tuple[Graph, float]:
    """The graph nearest to the `target` z-scores that flips between colors reach, and its distance from them."""
    free = np.flatnonzero(np.tril(colors[:, None] != colors, -1))
    best, distance, idle = graph, math.inf, 0
    for step in range(_ROUNDS):
        errors = {name: z - target[name] for name, z in _z_scores(graph, budget).items()}
        length = math.hypot(*errors.values())
        idle = 0 if length < 0.98 * distance else idle + 1
        if length < distance:
            best, distance = graph, length
        if distance <= _tolerance(graph.n) or idle > _PATIENCE or not free.size:
            break
        graph = _flipped(graph, free, errors, generator(key, "flips", step), budget)
    return best, distance


def _tolerance(n: int) -> float:
    """A single flip moves the z-scores by about 15/n, so a small graph cannot be steered finely."""
    return max(_TOLERANCE, 30 / max(1, n))


@dataclass(frozen=True)
class WhitenedColoring(Model):
    """A proper q-coloring whose signed counts of connected shapes on up to four vertices look like those of G(n, 1/2).

    No model with independent edges given i.i.d. labels hides its 4-cycles below q = n^(2/3); this one is an attempt at
    Conjecture 2.19 that gives up independence. It draws `QuietColoring` (Definition 2.18) and a separate G(n, 1/2),
    and flips pairs of differently colored vertices in the first until its nine counts match the second's. So the
    counts have the null's spread, and not only its mean.

    A sample takes a few rounds of O(n⁴) bit operations and 24 n² bytes, for n up to 5,000. Where q is too small for
    the counts to be matched, `sample` warns and returns the nearest graph that it found, still properly colored.

    Examples
    --------
    >>> WhitenedColoring(100, 15).sample(rng=0).graph.n
    100
    """

    q: int

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_integer("q", 1, max(1, self.n))

    def _draw(self, key: int, budget: Budget) -> Sample:
        if self.n > MAX_VERTICES:
            raise ValueError(f"n must be at most {MAX_VERTICES:,} to draw a whitened graph, got {self.n:,}")
        require_memory(24 * self.n**2, f"whitening {self.n:,} vertices")
        start = QuietColoring(self.n, self.q).sample(derive(key, "planting"), budget.workers)
        target = _z_scores(ErdosRenyi(self.n).sample(derive(key, "target"), budget.workers).graph, budget)
        graph, distance = _steer(start.graph, start.labels, target, key, budget)
        if distance > max(1, 2 * _tolerance(self.n)):
            warnings.warn(
                f"q={self.q} is too few colors to whiten {self.n:,} vertices: the signed counts are still "
                f"{distance:,.1f} standard deviations from a random graph's",
                stacklevel=3,
            )
        return Sample(graph, start.labels)
