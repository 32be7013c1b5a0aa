"""P-values. The edge count's is exact. The others are estimates, built to err on the large side."""

import math

import numpy as np

from planted.detection.cumulants import fourth_cumulant
from planted.runtime.jit import Array
from planted.shapes import Shape

LEAST_P_VALUE = 1e-300
"""Smaller p-values are reported as this, never as 0."""

_JUMP_SIZES = 32
_MOST_JUMPS = 20
_CUMULANT_MARGIN = 2  # Negative terms of a small graph's cumulant hide some of its jumps.
_LEAST_CUMULANT = 10  # Over n². At p = 1/2, K4 has almost no fourth cumulant, and yet it has higher ones.
_FEWEST_VERTICES = 10  # With fewer, a count takes too few values for any smooth law to describe it.

# The Tracy-Widom law for real symmetric matrices, as a shifted gamma law with the same first three moments.
_EDGE_MEAN, _EDGE_DEVIATION, _EDGE_SKEWNESS = -1.2065336, 1.2679831, 0.2934645
_EDGE_SHAPE = 4 / _EDGE_SKEWNESS**2
# Uneven degrees, of mean d, move the edge by a multiple of 1/d² and spread it by a multiple of 1/(d√n). Both are fitted
# to samples of G(n, d/n) with n up to 200,000, and rounded up.
_SPARSE_SHIFT, _SPARSE_SPREAD = 1.0, 6.0
_BETHE_SHIFT = 0.45
_MOST_FREEDOM = 9


def binomial_tails(count: int, trials: Array | float, p: float) -> tuple[Array, Array]:
    """Pr[X <= count] and Pr[X >= count] for a binomial X. Neither is found by subtracting from 1."""
    from scipy.special import betainc

    failures = np.asarray(trials, float) - count
    at_most = np.where(failures > 0, betainc(np.maximum(failures, 1e-9), count + 1, 1 - p), 1.0)
    at_least = np.where(failures > -1, betainc(max(count, 1), np.maximum(failures + 1, 1e-9), p), 0.0)
    return at_most, at_least if count > 0 else np.ones_like(at_most)


def edge_p_value(edges: int, n: int, p: float) -> float:
    """Twice the lesser tail of the binomial edge count."""
    return min(1.0, 2 * float(min(binomial_tails(edges, math.comb(n, 2), p))))


def _heaviest_tail(z: float, cumulant: float) -> float:
    """The greatest Pr[|X| >= z] when X, of variance 1, is a normal variable plus a Poisson number of equal jumps.

    The jumps stand for rare structures, such as a hub or a small clique. Their size is unknown, so every size is
    tried, at the highest rate that the variance and the fourth cumulant leave room for.
    """
    from scipy.special import gammaln, ndtr

    least = min(_MOST_JUMPS**-0.5, (cumulant / _MOST_JUMPS) ** 0.25)
    # The worst sizes are those at which a few jumps just reach z, with a normal part or with none.
    few = np.arange(1, 2 * _MOST_JUMPS)
    helped = (z + np.linspace(-1, 3, _JUMP_SIZES)) / few[:2, None]
    alone = 1.002 * (z + np.sqrt(z * z + 4 * few)) / (2 * few)
    sizes = np.concatenate([np.geomspace(least, least + z + 3, _JUMP_SIZES), helped.ravel(), alone])
    sizes = sizes[sizes >= least, None]
    rates, jumps = np.minimum(cumulant / sizes**2, 1 - 1e-8) / sizes**2, np.arange(3 * _MOST_JUMPS)
    centers, spread = sizes * (jumps - rates), np.sqrt(1 - rates * sizes**2)
    chances = np.exp(jumps * np.log(rates) - rates - gammaln(jumps + 1))
    return float((chances * (ndtr((centers - z) / spread) + ndtr((-centers - z) / spread))).sum(axis=1).max())


def shape_p_value(z: float, shape: Shape, n: int, p: float) -> float:
    """Estimate Pr[|z-score| >= |z|] in G(n, p), never above the proved bounds from the second and fourth moments."""
    z, cumulant = abs(z), fourth_cumulant(shape, n, p)
    if z <= 1e-9:
        return 1.0
    proved = min(1.0, 1 / z / z, (3 + cumulant) / z / z / z / z)
    if n < _FEWEST_VERTICES:
        return proved
    return min(proved, _heaviest_tail(z, max(_CUMULANT_MARGIN * cumulant, _LEAST_CUMULANT / n**2)))


def has_spectral_edge(n: int, p: float) -> bool:
    """Whether the extreme eigenvalues of G(n, p) lie at the edge of the semicircle, and not out with its hubs."""
    return n * p * (1 - p) >= 2 * math.log(n)


def edge_tail(z: float) -> float:
    """The chance that a Tracy-Widom variable lies `z` standard deviations above its mean, or more."""
    from scipy.special import gammaincc

    return float(gammaincc(_EDGE_SHAPE, max(0.0, _EDGE_SHAPE + math.sqrt(_EDGE_SHAPE) * z)))


def _edge_scores(z: float, local_chance: float) -> tuple[float, float]:
    """The z-score and p-value of an eigenvalue that lies `z` standard deviations out.

    `local_chance` is the chance that a few vertices put it there on their own. The z-score is lowered to allow for it,
    so that one z-score means one p-value at every density.
    """
    from scipy.special import gammainccinv

    chance = edge_tail(z)
    if chance < 0.5 and local_chance > 0:
        chance = min(0.5, chance + local_chance)
        z = min(z, (float(gammainccinv(_EDGE_SHAPE, chance)) - _EDGE_SHAPE) / math.sqrt(_EDGE_SHAPE))
    return z, max(LEAST_P_VALUE, chance)


def _hub_chance(ratio: float, n: int, p: float) -> float:
    """The expected number of hubs in G(n, p), p ≤ 1/2, that each give an eigenvalue `ratio` times the spectrum's edge.

    A row whose squared length is α times the mean, α > 2, gives a ratio of α / (2√(α − 1)).
    """
    if p == 0.5:
        return 0.0
    length = 1 + (max(1, ratio) + math.sqrt(max(0, ratio * ratio - 1))) ** 2
    degree = (n - 1) * p * (length * (1 - p) - p) / (1 - 2 * p)
    return n * float(binomial_tails(int(degree), n - 1, p)[1]) if degree < n else 0.0


def eigenvalue_scores(magnitude: float, n: int, p: float, density: float) -> tuple[float, float]:
    """The z-score and estimated p-value, in G(n, p), of an extreme eigenvalue of a graph's signed matrix."""
    # Chance in the number of edges scales the whole spectrum, by more than its edge varies. It is divided out.
    mean_square = (density * (1 - p) ** 2 + (1 - density) * p**2) / (p * (1 - p))
    scaled = magnitude / math.sqrt(n * mean_square)
    # The edge moves with an entry's excess kurtosis, by −2 for the zero diagonal, and by −1/2 for a finite n.
    kurtosis = 1 / (p * (1 - p)) - 6
    sparsity = (1 - 2 * p) ** 2 / (n * p * (1 - p))  # One over the mean degree, if p is small; 0 at p = 1/2.
    edge = 2 + (kurtosis - 2.5) / n + _SPARSE_SHIFT * sparsity**2
    unit = n ** (-2 / 3)
    deviation = math.hypot(_EDGE_DEVIATION * unit, _SPARSE_SPREAD * sparsity / math.sqrt(n))
    z = (scaled - edge - _EDGE_MEAN * unit) / deviation
    return _edge_scores(z, _hub_chance(scaled / edge, n, min(p, 1 - p)))


def bethe_law(n: int, density: float, branching: float) -> tuple[float, float]:
    """The mean and standard deviation of the size of an extreme Bethe eigenvalue in a sparse G(n, density).

    The law is Tracy and Widom's, at an edge of 1. The factors for the density and the branching are fitted to samples.
    """
    unit = (1 - 1 / branching) * n ** (-2 / 3) / 2
    return 1 - _BETHE_SHIFT * density + _EDGE_MEAN * unit, _EDGE_DEVIATION * unit


def bethe_scores(magnitude: float, n: int, density: float, branching: float) -> tuple[float, float]:
    """The z-score and estimated p-value of an extreme Bethe eigenvalue in a sparse G(n, density).

    A chance knot of short cycles can give one too. The likeliest in which walks branch μ ways is about a clique of
    μ + 2 vertices, where μ + branching/μ is the eigenvalue times 2√branching.
    """
    mean, deviation = bethe_law(n, density, branching)
    size = min(n, 2 + math.sqrt(branching) * math.exp(math.acosh(max(1, magnitude))))
    knots = size * math.log(n) - math.lgamma(size + 1) + size * (size - 1) / 2 * math.log(density)
    return _edge_scores((magnitude - mean) / deviation, math.exp(min(0, knots)))


def student_tail(z: float, samples: int) -> float:
    """Estimate the chance that a new draw lies `z` or more of the deviations of so many `samples` above their mean.

    Student's law is given few degrees of freedom however many samples there are, since the draws may not be normal.
    """
    from scipy.special import stdtr

    return max(LEAST_P_VALUE, float(stdtr(min(samples - 1, _MOST_FREEDOM), -z / math.sqrt(1 + 1 / samples))))
