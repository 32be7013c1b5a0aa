"""Low-degree recovery (Section 2.1.3): the least error of a polynomial that estimates what was planted."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from planted.lowdegree import gram
from planted.lowdegree.advantage import checked_degree, require_reach
from planted.lowdegree.chances import mean_products, within_reach
from planted.lowdegree.estimator import Estimator
from planted.lowdegree.exact import to_text
from planted.lowdegree.mmse_bounds import correlation_bounds, noisy_sides
from planted.lowdegree.nulls import HALF, own_p
from planted.models import Model, PlantedClique
from planted.runtime.budget import Budget, Progress
from planted.shapes.rooted import family_of

_MAX_BOUND_DEGREE = {1: 11, 2: 10}
"""By the number of roots. Each degree has four times the shapes of the last, and these have about 250,000."""

_LITTLE, _MOST = Fraction(1, 100), Fraction(1, 2)


def _roots(model: Model) -> int:
    """The number of vertices that the target is about."""
    return 1 if isinstance(model, PlantedClique) else 2


@dataclass(frozen=True, repr=False)
class _ErrorByDegree:
    model: Model
    degree: int
    by_degree: tuple[Fraction, ...]

    @property
    def target(self) -> str:
        """What is estimated, in words."""
        return "whether a vertex is in the clique" if _roots(self.model) == 1 else "whether two vertices share a class"

    @property
    def trivial_mmse(self) -> Fraction:
        """The error of the best guess that does not look at the graph: the target's variance."""
        return self.by_degree[0]

    @property
    def shares_by_degree(self) -> tuple[Fraction, ...]:
        """At each degree, the share of the trivial error that is removed; 0 if there is none to remove."""
        return tuple(1 - error / self.trivial_mmse if self.trivial_mmse else Fraction(0) for error in self.by_degree)

    def __float__(self) -> float:
        return float(self.by_degree[-1])

    def __repr__(self) -> str:
        error, trivial = to_text(self.by_degree[-1], 10), to_text(self.trivial_mmse, 10)
        return f"{type(self).__name__}({self.model}, degree {self.degree}: {error}, from a trivial {trivial})"

    def _meaning(self, otherwise: str) -> str:
        if not self.trivial_mmse:
            return "The answer is the same in every graph of this model, so there is nothing to estimate."
        if self.shares_by_degree[-1] > _LITTLE:
            return otherwise
        return (
            f"No polynomial of degree {self.degree} removes more than 1% of the error of a blind guess. That is "
            "evidence that recovery is hard, not a proof of it: a higher degree may do better."
        )


@dataclass(frozen=True, repr=False)
class MMSE(_ErrorByDegree):
    """The exact minimum mean squared error of a polynomial of degree at most D.

    Attributes
    ----------
    model : Model
    degree : int
        D, or the number of vertex pairs if that is less.
    by_degree : tuple of Fraction
        The error at degree 0, 1, ..., `degree`.
    estimator : Estimator
        A polynomial that attains it. Call it on a graph.
    """

    estimator: Estimator = field(compare=False)

    @property
    def mmse(self) -> Fraction:
        """MMSE≤D."""
        return self.by_degree[-1]

    @property
    def explained(self) -> Fraction:
        """1 − mmse/trivial_mmse, from 0 (no better than a blind guess) to 1 (no error)."""
        return self.shares_by_degree[-1]

    @property
    def meaning(self) -> str:
        """What the number does and does not show, in plain words."""
        amount = "most" if self.explained >= _MOST else "part"
        return self._meaning(
            f"A polynomial of degree {self.degree} removes {amount} of the error of a blind guess. It can be run on a "
            "graph, so at least this much can be recovered efficiently."
        )


@dataclass(frozen=True, repr=False)
class MMSEBound(_ErrorByDegree):
    """A proved lower bound on the MMSE. Its `model`, `degree` and `by_degree` are as in `MMSE`."""

    @property
    def mmse_bound(self) -> Fraction:
        """MMSE≤D is at least this."""
        return self.by_degree[-1]

    @property
    def explained_bound(self) -> Fraction:
        """No polynomial of this degree removes a larger share of the trivial error."""
        return self.shares_by_degree[-1]

    @property
    def meaning(self) -> str:
        """What the number does and does not show, in plain words."""
        return self._meaning(
            f"The bound leaves room for a polynomial of degree {self.degree} to beat a blind guess. It does not show "
            "that one does."
        )


def _checked(model: Model, degree: int) -> tuple[int, int]:
    top, roots = checked_degree(model, degree), _roots(model)
    if model.n < roots:
        raise ValueError(f"whether two vertices share a class needs n of at least 2, got {model.n}")
    return top, roots


def _prior_and_density(model: Model) -> tuple[Fraction, Fraction]:
    """The mean of the target, and of an edge."""
    (targets, target_scale), (edges, edge_scale) = (
        mean_products(model, family_of(roots, 1, model.n)) for roots in (_roots(model), 0)
    )
    return Fraction(targets[0], target_scale), Fraction(edges[-1], edge_scale)


def mmse(model: Model, degree: int, *, progress: Progress | None = None) -> MMSE:
    """The exact least error of a degree-D polynomial in estimating what was planted (Section 2.1.3).

    The target is 1 if two given vertices are in one class, and 0 otherwise. For `PlantedClique` it is 1 if one given
    vertex is in the clique. The error is the mean of (f − target)² under the model; no null is involved.

    The cost hardly depends on n: a fraction of a second to degree 4, and about ten seconds and 0.5 GB at degree 5,
    which is the most unless n is at most 6. `mmse_bound` reaches further.

    Parameters
    ----------
    model : Model
        Any model whose edges are independent given its labels. A `LabelModel`'s class is its first coordinate.
    degree : int
        D, the highest degree of a polynomial.
    progress : callable, optional

    Examples
    --------
    >>> from planted.models import PlantedColoring
    >>> result = mmse(PlantedColoring(5, 3), 1)
    >>> result.mmse, result.trivial_mmse, result.explained
    (Fraction(1, 6), Fraction(2, 9), Fraction(1, 4))
    """
    top, roots = _checked(model, degree)
    require_reach(
        top, "the exact error of this model (the bound may reach further)", partial(gram.reaches, model, roots)
    )
    budget = Budget(progress=progress)
    budget.report("shapes")
    family, (prior, density) = family_of(roots, top, model.n), _prior_and_density(model)
    correlations, best = gram.project(family, model, mean_products(model, family), budget)
    p = own_p(model) if 0 < own_p(model) < 1 else HALF
    return MMSE(model, top, tuple(prior - value for value in correlations), Estimator(best, p, density))


def mmse_bound(model: Model, degree: int, *, progress: Progress | None = None) -> MMSEBound:
    """Schramm and Wein's lower bound on `mmse`, which reaches degree 10 where the exact value reaches 5.

    It applies unless the model forces both edges and non-edges, as `QuietColoring` does. It is close to the truth where
    recovery is hard, and falls to 0 where it is easy. The cost grows fourfold with each degree, and hardly with n.

    Examples
    --------
    >>> from planted.models import PlantedColoring
    >>> to_text(mmse_bound(PlantedColoring(10**6, 10**4), 6).explained_bound, 4)
    '0.0001021'
    """
    top, roots = _checked(model, degree)
    if not (sides := noisy_sides(model)):
        raise ValueError(f"Schramm and Wein's bound does not apply to {model}, which forces both edges and non-edges")
    limit = math.comb(model.n, 2) if model.n <= gram.ANY_DEGREE_VERTICES else _MAX_BOUND_DEGREE[roots]
    require_reach(top, "Schramm and Wein's bound here", lambda d: d <= limit and within_reach(model, d, roots))
    budget, prior = Budget(progress=progress), _prior_and_density(model)[0]
    bounds = [correlation_bounds(model, roots, top, center, odds, budget) for center, odds in sides.items()]
    return MMSEBound(model, top, tuple(max(prior - min(each), Fraction(0)) for each in zip(*bounds, strict=True)))
