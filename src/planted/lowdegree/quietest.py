"""Theorem 2.20 at small n: the quietest planting of a property, and the best polynomial that refutes it.

A graph is the point whose coordinates are its standardized signed counts. The value of equations 9 and 10 is the
distance from the origin to the convex hull of the graphs with the property.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from planted.graph import Graph
from planted.lowdegree import properties
from planted.lowdegree.advantage import out_of_reach
from planted.lowdegree.polynomial import Polynomial
from planted.lowdegree.properties import Family, GraphMixture
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget, Progress
from planted.runtime.jit import Array
from planted.shapes import Shape, all_shapes, words

_MOST_COPIES = 12_000_000
_ROUNDING = 1e-11
_FEWEST_ENTRANTS = 64


@dataclass(frozen=True)
class Quietest:
    """Both sides of Theorem 2.20.

    Attributes
    ----------
    degree : int
    value : float
        Equation 9: the most standard deviations by which a polynomial's mean moves under `planting`.
    planting : GraphMixture
        The quietest distribution on graphs with the property. It is a model, so it samples. It need not be unique.
    refuter : Polynomial or None
        The best refuting polynomial, scaled as in Definition 2.11 and Remark 2.12: in exact arithmetic, it has mean 0
        and is at least 1 on every graph with the property. None if the value is 0, when there is no such polynomial.
    graphs : int
        The number of isomorphism classes with the property.
    """

    degree: int
    value: float
    planting: GraphMixture
    refuter: Polynomial | None
    graphs: int

    @property
    def null(self) -> str:
        """The name of the null model."""
        return "G(n, 1/2)"

    @property
    def advantage_squared(self) -> float:
        """The least Adv² of any planting of the property: 1 + value² (Lemma 6.3)."""
        return 1 + self.value**2

    @property
    def dual_value(self) -> float:
        """Equation 10 at the refuter, which proves that no planting is quieter than this."""
        return 1 / math.sqrt(self.refuter.mean_square) if self.refuter else 0.0

    @property
    def gap(self) -> float:
        """The duality gap. The theorem makes it 0, so it measures the rounding error in `value`."""
        return abs(self.value - self.dual_value)

    @property
    def refutation_chance_bound(self) -> Fraction:
        """The refuter is below 1, and so says NO, on at least this share of G(n, 1/2).

        It is 1/(1 + E[f²]) by Cantelli's inequality, which is stronger than the proof of Proposition 2.13.
        """
        return 1 / (1 + self.refuter.mean_square) if self.refuter else Fraction(0)

    @property
    def meaning(self) -> str:
        """What the result shows, in plain words."""
        if self.refuter is None:
            return (
                f"Up to degree {self.degree}, this planting has the moments of G(n, 1/2) to within rounding, so no "
                "polynomial of that degree refutes the property. That is evidence of hardness, not a proof for large n."
            )
        return (
            f"No planting is quieter at degree {self.degree}, and no refuter has a smaller E[f²]. "
            "A value below 1 on a graph proves that it lacks the property. This says nothing of larger n."
        )

    def __repr__(self) -> str:
        return f"Quietest(n={self.planting.n}, degree {self.degree}: value {self.value:.7g})"


def _nearest_point(counts: Array, deviations: Array, budget: Budget) -> tuple[Array, Array]:
    """The columns that make the point of least norm in the convex hull, and their shares.

    Non-negative least squares on a few columns alternates with adding those that lie furthest on the origin's side.
    """
    from scipy.optimize import nnls

    target, entrants = np.append(np.zeros(len(counts)), 1), max(_FEWEST_ENTRANTS, 2 * len(counts))
    active, best = np.unique(np.linspace(0, counts.shape[1] - 1, entrants).astype(np.int64)), math.inf
    while True:
        points = counts[:, active] / deviations[:, None]
        shares = nnls(np.vstack([points, np.ones(len(active))]), target, maxiter=100 * len(active))[0]
        shares /= shares.sum()
        point, active, shares = points @ shares, active[shares > 0], shares[shares > 0]
        distance = float(np.linalg.norm(point))
        budget.report(f"nearest point: {distance:.6f}")
        heights = (point / deviations) @ counts
        if distance <= _ROUNDING or distance >= best or heights.min() >= distance * (distance - _ROUNDING):
            return active, shares
        active, best = np.union1d(active, np.argsort(heights)[:entrants]), distance


def _refuter(n: int, shapes: list[Shape], counts: Array, direction: Array) -> Polynomial | None:
    """Round the coefficients to integers small enough that floats evaluate exactly, and scale the least value to 1."""
    copies = np.array([shape.copies(n) for shape in shapes], float)
    coefficients = np.rint(direction * (2.0**52 / (np.abs(direction) @ copies)))
    if (least := int((coefficients @ counts).min())) <= 0:
        return None
    return Polynomial(n, {shape: Fraction(int(c), least) for shape, c in zip(shapes, coefficients, strict=True) if c})


def _family(
    n: int, q: int | None, k: int | None, predicate: Callable[[Graph], object] | None, budget: Budget
) -> Family:
    if sum(given is not None for given in (q, k, predicate)) != 1:
        raise ValueError("give exactly one property: q colors, a clique of k vertices, or (in Python) a predicate")
    if predicate is not None:
        return properties.satisfying(n, predicate, budget)
    if q is not None:
        return properties.colorable(n, as_integer(q, "q", 1), budget)
    if (size := as_integer(k, "k", 1)) > n:
        raise ValueError(f"k must be between 1 and n={n}, got {k}")
    return properties.with_clique(n, size, budget)


def _checked_sizes(n: int, degree: int | None) -> tuple[int, int]:
    if (n := as_integer(n, "n", 1)) > words.MAX_VERTICES:
        raise ValueError(f"n={n} is out of reach, since all graphs are listed; the largest is {words.MAX_VERTICES}")
    pairs, degree = math.comb(n, 2), as_integer(degree, "the degree D", 0)
    largest = max(d for d in range(pairs + 1) if sum(math.comb(pairs, e) for e in range(d + 1)) <= _MOST_COPIES)
    if min(degree, pairs) > largest:
        raise out_of_reach(degree, f"n={n}", largest)
    return n, min(degree, pairs)


def quietest_planting(
    n: int,
    q: int | None = None,
    degree: int | None = None,
    *,
    k: int | None = None,
    predicate: Callable[[Graph], object] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Quietest:
    """The least detectable distribution on the graphs with a property, and the best refuter (Theorem 2.20).

    Polynomials of degree D can least tell that distribution from G(n, 1/2). A refuter is a polynomial that is at least
    1 on every graph with the property, so that a smaller value proves that a graph lacks it.

    Every graph on n vertices is listed, so n is at most 9. Time grows with the number of monomials of degree D, and
    the degree is at most 7 for n = 9, 9 for n = 8, and free below. Memory is 8 bytes for each graph and shape.

    Parameters
    ----------
    n : int
    q : int, optional
        The property is q-colorability.
    degree : int
        D, the highest degree of a polynomial. It is required.
    k : int, optional
        The property is containing a k-clique (Remark 2.15).
    predicate : callable, optional
        The property is any that does not depend on the numbering of the vertices. It is given one `Graph` from each
        isomorphism class.
    workers, progress : optional

    Examples
    --------
    >>> result = quietest_planting(5, 2, 3)
    >>> result, result.refuter(result.planting.sample(rng=0).graph) >= 1
    (Quietest(n=5, degree 3: value 1.029714), True)
    """
    (n, degree), budget = _checked_sizes(n, degree), Budget(workers=workers, progress=progress)
    family, shapes = _family(n, q, k, predicate, budget), all_shapes(degree, vertices=n)
    counts = words.signed_counts(family.graphs, shapes, n, budget)
    deviations = np.sqrt([shape.copies(n) for shape in shapes])
    support, shares = _nearest_point(counts, deviations, budget)
    point = counts[:, support] @ shares / deviations
    value = float(np.linalg.norm(point))
    refuter = _refuter(n, shapes, counts, point / deviations) if value > _ROUNDING else None
    planting = GraphMixture(
        n,
        tuple(tuple(words.edges_in(word, n)) for word in family.graphs[support].tolist()),
        tuple(shares.tolist()),
        tuple(map(tuple, family.labels[support].tolist())),
        family.cliques,
    )
    return Quietest(degree, value if value > _ROUNDING else 0.0, planting, refuter, len(family.graphs))
