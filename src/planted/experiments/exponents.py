"""Fitting the threshold q ~ n^a, or k ~ n^a, at which half the trials succeed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from planted.experiments.curves import Curve, curves_of, default_axis, other_keys
from planted.experiments.results import ResultsLike, as_results
from planted.runtime.jit import Array

_DRAWS = 4000
_MIDPOINTS = 600
_WIDTHS = np.geomspace(0.003, 0.5, 30)
_LAPSE = 0.01


class Crossing(NamedTuple):
    """Where success crosses one half at one n, with a 95% interval."""

    n: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ThresholdFit:
    """The estimate ``key ≈ constant · n^exponent``. It describes the sizes that were run, not the limit.

    Attributes
    ----------
    key : str
    exponent, constant : float
    interval : tuple of float
        A 95% interval for the exponent. It allows for sampling error and for the gaps in the grid.
    crossings : tuple of Crossing
        One for each n at which the grid has cells on both sides of one half. Other sizes play no part.
    """

    key: str
    exponent: float
    interval: tuple[float, float]
    constant: float
    crossings: tuple[Crossing, ...] = field(repr=False)

    def __repr__(self) -> str:
        low, high = self.interval
        return f"ThresholdFit({self.key} ≈ {self.constant:.3g} n^{self.exponent:.3f}, interval=({low:.3f}, {high:.3f}))"


def _log_crossings(curve: Curve, random: np.random.Generator) -> Array:
    """Draws from the posterior of a logistic curve's midpoint, in log x.

    A maximum of the likelihood would not do: it does not exist when success falls from 1 to 0 between two cells.
    """
    from scipy.special import expit

    place, above = np.log(curve.x), curve.y >= 0.5
    if any(cell["task"] in ("advantage", "mmse") for cell in curve.cells):  # Only the place in one gap is unknown.
        gap = np.flatnonzero(above[1:] != above[:-1])[0]
        return random.uniform(place[gap], place[gap + 1], _DRAWS)
    midpoints, widths = np.linspace(place[0], place[-1], _MIDPOINTS), np.concatenate([_WIDTHS, -_WIDTHS])
    likelihood = np.zeros((len(midpoints), len(widths)))
    for at, rate, trials in zip(place, curve.y, curve.trials, strict=True):
        # A rare lapse on either side keeps one stray trial, far from the crossing, from moving it.
        chance = _LAPSE + (1 - 2 * _LAPSE) * expit((at - midpoints)[:, None] / widths)
        likelihood += trials * (rate * np.log(chance) + (1 - rate) * np.log1p(-chance))
    weights = np.exp(likelihood - likelihood.max()).sum(axis=1)
    step = midpoints[1] - midpoints[0]
    return random.choice(midpoints, _DRAWS, p=weights / weights.sum()) + random.uniform(-step / 2, step / 2, _DRAWS)


def fit_threshold(results: ResultsLike, *, x: str | None = None, y: str = "success") -> ThresholdFit:
    """Estimate how the value of `x` at which half the trials succeed grows with n.

    Each n gets a logistic curve of its own in log x. A line through their midpoints, in logarithms, gives the exponent.

    Parameters
    ----------
    results : Results or the path of a store
        Cells that differ in n and `x` alone; pick them with `Results.where`.
    x : str, optional
        By default q or k, whichever varies.
    y : str
        A yes-or-no column, such as ``"success"`` or ``"exact"``.

    Examples
    --------
    >>> from planted import sweep
    >>> grid = {"n": [10**4, 10**8], "k": [f"{1.1**i} sqrt(n)" for i in range(-5, 6)]}
    >>> round(fit_threshold(sweep({"task": "advantage", "model": "clique", "D": 1, "grid": grid})).exponent, 1)
    0.5
    """
    results = as_results(results)
    x = x or default_axis(results)
    if x == "n" or "n" not in results.keys:
        raise ValueError("a threshold needs a grid over n and over another number, such as q")
    if others := other_keys(results, "n", x):
        raise ValueError(
            f"a threshold is fitted to one value of {others[0]} at a time, got {results.values(others[0])}"
        )
    curves = [curve for _, size in results.split(["n"]) for curve in curves_of(size, x, y)]
    if any(not np.all((curve.y >= 0) & (curve.y <= 1) & (curve.x > 0)) for curve in curves):
        raise ValueError(f"a threshold needs a positive {x} and a yes-or-no column, got {y!r}")
    return fit_curves(x, {curve.cells[0]["n"]: curve for curve in curves}, y)


def fit_curves(x: str, curves: Mapping[int, Curve], y: str = "success") -> ThresholdFit:
    """`fit_threshold` for one curve of `y` against `x` at each n."""
    sizes = sorted(n for n, curve in curves.items() if curve.y.min() < 0.5 <= curve.y.max())
    if len(sizes) < 2:
        raise ValueError(f"a threshold needs two values of n at which {y} crosses 1/2 as {x} varies, got {len(sizes)}")
    random = np.random.default_rng(0)
    draws = np.array([_log_crossings(curves[n], random) for n in sizes])
    places = np.log(np.array(sizes, float))
    low, high = np.percentile(np.polyfit(places, draws, 1)[0], [2.5, 97.5]).tolist()
    exponent, intercept = np.polyfit(places, np.median(draws, axis=1), 1).tolist()
    ends = np.exp(np.percentile(draws, [50, 2.5, 97.5], axis=1)).T.tolist()
    crossings = tuple(Crossing(n, *end) for n, end in zip(sizes, ends, strict=True))
    return ThresholdFit(x, exponent, (low, high), float(np.exp(intercept)), crossings)
