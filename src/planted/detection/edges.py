"""Theorem 2.9: telling q classes from q + ℓ by the number of edges alone."""

import math
from dataclasses import dataclass

import numpy as np

from planted.detection.tails import binomial_tails
from planted.graph import GraphLike, as_graph
from planted.runtime.arguments import as_integer

_NORMAL_SCORES = np.linspace(-10, 10, 401)
_BISECTIONS = 32


@dataclass(frozen=True)
class EdgeTest:
    """The outcome of `edge_test`.

    Attributes
    ----------
    decision : int
        Whichever of the two candidates has its mean edge count nearer to the graph's.
    edges : int
        The graph's edge count.
    expected_edges : dict
        The mean edge count under each candidate.
    threshold : float
        Their midpoint. A tie goes to the larger candidate.
    error_rates : dict
        For each candidate, the estimated chance that a sample of it is given to the other.
    error_bound : float
        A proved bound on both of those chances, from the exact variances and Cantelli's inequality.
    q_estimate : float
        The q whose mean edge count is the graph's. It is infinite if the graph shows no sign of classes.
    interval : tuple of float
        The values of q, as a real number, that the edge count does not reject. Its ends may be infinite.
    confidence : float
        The estimated chance that the interval holds the true q.
    """

    decision: int
    edges: int
    expected_edges: dict[int, float]
    threshold: float
    error_rates: dict[int, float]
    error_bound: float
    q_estimate: float
    interval: tuple[float, float]
    confidence: float

    @property
    def plausible(self) -> bool:
        """Whether either candidate lies in the interval. If not, the decision is only the lesser of two misfits."""
        return any(self.interval[0] <= q <= self.interval[1] for q in self.expected_edges)

    def __repr__(self) -> str:
        low, high = self.interval
        return f"EdgeTest(decision={self.decision}, q_estimate={self.q_estimate:.4g}, interval=({low:.4g}, {high:.4g}))"


def _tails(edges: int, pairs: int, p: float, share: float) -> tuple[float, float]:
    """The chances of at most and at least so many edges in a planted coloring with 1/share colors.

    Given the pairs that share a color, the count is binomial. Their number is a shifted chi-square variable with
    q − 1 degrees of freedom, which is integrated out.
    """
    from scipy.special import gammainccinv, gammaincinv, ndtr

    scores = np.zeros_like(_NORMAL_SCORES)
    if 0 < share < 1:
        shape, rare = (1 / share - 1) / 2, ndtr(-np.abs(_NORMAL_SCORES))
        quantiles = np.where(_NORMAL_SCORES < 0, gammaincinv(shape, rare), gammainccinv(shape, rare))
        scores = (quantiles - shape) / math.sqrt(shape)
    free = np.clip(pairs * (1 - share) - scores * math.sqrt(pairs * share * (1 - share)), 0, pairs)
    weights = np.exp(-(_NORMAL_SCORES**2) / 2)
    at_most, at_least = binomial_tails(edges, free, p)
    return float(np.average(at_most, weights=weights)), float(np.average(at_least, weights=weights))


def _interval(edges: int, pairs: int, p: float, confidence: float) -> tuple[float, float]:
    """Invert both one-sided tests, by bisection on 1/q. More colors mean more edges."""
    ends = []
    for too_few_colors in (True, False):
        low, high = 0.0, 1.0
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            rejected = _tails(edges, pairs, p, middle)[too_few_colors] < (1 - confidence) / 2
            low, high = (low, middle) if rejected == too_few_colors else (middle, high)
        ends.append(1 / high if low else math.inf)
    return ends[0], ends[1]


def edge_test(
    graph: GraphLike, q1: int, q2: int, *, cliques: bool = False, p: float = 0.5, confidence: float = 0.95
) -> EdgeTest:
    """Decide whether a graph has q1 or q2 planted classes, from its number of edges (Theorem 2.9).

    The test is reliable when q² is far below ℓn, with q the smaller candidate and ℓ the difference. It takes the time
    of counting the edges. It assumes the `coloring` model or, with `cliques`, MC(n, q): a planting that makes up for
    its missing edges, as `corrected`, `quiet` and `flat` do, looks to it like q = ∞.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    q1, q2 : int
        Two different candidates, from 1 to n, in either order.
    cliques : bool
        Whether the classes are cliques, not independent sets.
    p : float
        The probability of an edge between classes. It cannot be fitted: the edge count is already spent on q.
    confidence : float
        The coverage of the interval for q.

    Examples
    --------
    >>> from planted.models import PlantedColoring
    >>> edge_test(PlantedColoring(1000, 5).sample(rng=0).graph, 5, 6).decision
    5
    """
    graph = as_graph(graph)
    few, many = sorted((as_integer(q1, "q1", 1), as_integer(q2, "q2", 1)))
    if few == many or many > graph.n:
        raise ValueError(f"q1 and q2 must differ and be at most the {graph.n} vertices, got {q1} and {q2}")
    if not 0 <= p <= 1 or p == (1 if cliques else 0):
        raise ValueError(f"p must be {'at least 0 and below 1' if cliques else 'above 0 and at most 1'}, got {p}")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must be strictly between 0 and 1, got {confidence}")
    pairs = math.comb(graph.n, 2)

    def viewed(edges: float) -> float:
        """Between the user's view and that of colorings, in either direction."""
        return pairs - edges if cliques else edges

    edges, chance = int(viewed(graph.edge_count)), 1 - p if cliques else float(p)
    means = {q: pairs * chance * (q - 1) / q for q in (few, many)}
    threshold = (means[few] + means[many]) / 2
    cut = math.ceil(threshold)
    # Any two pairs are independent, so the variance is that of a binomial.
    variance = max(mean * (1 - mean / pairs) for mean in means.values())
    return EdgeTest(
        decision=many if edges >= cut else few,
        edges=graph.edge_count,
        expected_edges={q: viewed(mean) for q, mean in means.items()},
        threshold=viewed(threshold),
        error_rates={few: _tails(cut, pairs, chance, 1 / few)[1], many: _tails(cut - 1, pairs, chance, 1 / many)[0]},
        error_bound=variance / (variance + (threshold - means[few]) ** 2),
        q_estimate=pairs * chance / (pairs * chance - edges) if edges < pairs * chance else math.inf,
        interval=_interval(edges, pairs, chance, confidence),
        confidence=confidence,
    )
