"""Definition 2.2, by simulation: how far a statistic separates two models."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from planted.counts.signed import countable_shape, signed_count
from planted.graph import Graph
from planted.models import Model
from planted.runtime.arguments import as_integer
from planted.runtime.budget import Budget, Progress
from planted.runtime.jit import Array
from planted.runtime.streams import Seed, as_key, derive, generator
from planted.shapes import ShapeLike

_RESAMPLES = 200
_BATCH = 1024


class Estimate(NamedTuple):
    """A simulated value and its standard error."""

    value: float
    error: float

    def __repr__(self) -> str:
        return f"{self.value:.4g} ± {self.error:.2g}"


@dataclass(frozen=True, eq=False)
class Roc:
    """The tests that say "planted" when the statistic is at a threshold or beyond it, on the planted mean's side.

    Attributes
    ----------
    thresholds, false_positive_rate, true_positive_rate : numpy.ndarray
        One entry a test, from the test that never says "planted" to the one that always does.
    false_positive_error, true_positive_error : numpy.ndarray
        The rates' standard errors, with one hit and one miss added so that a rate of 0 or 1 has an error too.
    """

    thresholds: Array
    false_positive_rate: Array
    true_positive_rate: Array
    false_positive_error: Array
    true_positive_error: Array

    def __repr__(self) -> str:
        return f"Roc({len(self.thresholds)} thresholds)"


@dataclass(frozen=True, eq=False)
class Separation:
    """The outcome of `separation`. Every `Estimate` has a `value` and a standard `error`.

    Attributes
    ----------
    planted_mean, null_mean, planted_variance, null_variance : Estimate
    ratio : Estimate
        The distance between the means over the larger standard deviation. Separation is strong if it grows without
        bound with n, and weak if it stays away from 0.
    auc : Estimate
        The area under `roc`: 1/2 for a useless statistic, and 1 for a perfect one.
    roc : Roc
    planted_values, null_values : numpy.ndarray
        The statistic in each trial.
    stopped_by : str
        ``"trials"``, ``"time_limit"`` or ``"interrupt"``.
    """

    planted_mean: Estimate
    null_mean: Estimate
    planted_variance: Estimate
    null_variance: Estimate
    ratio: Estimate
    auc: Estimate
    roc: Roc
    planted_values: Array
    null_values: Array
    stopped_by: str

    @property
    def trials(self) -> int:
        """The number of samples drawn from each model."""
        return len(self.null_values)

    def __repr__(self) -> str:
        return f"Separation(ratio={self.ratio}, auc={self.auc}, trials={self.trials})"


def _summary(planted: Array, null: Array, side: int) -> list[float]:
    """Both means, both variances, the ratio and the area, in the order of the fields of `Separation`."""
    variances = planted.var(ddof=1), null.var(ddof=1)
    gap, spread = side * (planted.mean() - null.mean()), math.sqrt(max(variances))
    ratio = gap / spread if spread else math.inf if gap else 0.0
    ranked = np.sort(side * null)
    wins = np.searchsorted(ranked, side * planted, "left") + np.searchsorted(ranked, side * planted, "right")
    return [planted.mean(), null.mean(), *variances, ratio, wins.mean() / (2 * len(null))]


def _roc(planted: Array, null: Array, side: int) -> Roc:
    levels = np.append(np.inf, np.unique(side * np.concatenate([planted, null]))[::-1])
    trials = len(null)
    hits = np.array([trials - np.searchsorted(np.sort(side * values), levels) for values in (null, planted)])
    padded = (hits + 1) / (trials + 2)
    return Roc(side * levels, *hits / trials, *np.sqrt(padded * (1 - padded) / trials))


def _summarize(planted: Array, null: Array, key: int, stopped_by: str) -> Separation:
    side, random = 1 if planted.mean() >= null.mean() else -1, generator(key, "bootstrap")
    resampled = np.array(
        [_summary(random.choice(planted, len(null)), random.choice(null, len(null)), side) for _ in range(_RESAMPLES)]
    )
    errors = [float(np.std(column, ddof=1)) if np.isfinite(column).all() else math.inf for column in resampled.T]
    mean, null_mean, variance, null_variance, ratio, auc = map(
        Estimate, map(float, _summary(planted, null, side)), errors
    )
    roc = _roc(planted, null, side)
    return Separation(mean, null_mean, variance, null_variance, ratio, auc, roc, planted, null, stopped_by)


def separation(
    statistic: ShapeLike | Callable[[Graph], float],
    planted: Model,
    null: Model,
    *,
    trials: int = 200,
    rng: Seed = 0,
    workers: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Separation:
    """Estimate how far a statistic separates two models (Definition 2.2), from `trials` samples of each.

    Error bars come from the bootstrap. The side on which the planted mean lies is taken from the same samples, so a
    useless statistic shows a ratio of about one standard error, not 0.

    Parameters
    ----------
    statistic : str, Shape or function
        A shape, which stands for its signed count at p = 1/2, or a function from a `Graph` to a number. A function is
        called from several threads at once unless `workers` is 1.
    planted, null : Model
        The paper's P and Q, on the same number of vertices.
    trials : int
        At least 2.
    rng : seed
        A seed gives the same result on any number of workers.
    workers, progress : optional
        Threads, and a callback.
    time_limit : float, optional
        Seconds after which the trials finished so far, at least 2, are summarized. Ctrl-C does the same.

    Examples
    --------
    >>> from planted.models import ErdosRenyi, PlantedColoring
    >>> separation("edge", PlantedColoring(100, 5), ErdosRenyi(100), trials=50).auc.value
    1.0
    """
    function = statistic if callable(statistic) else partial(signed_count, shape=countable_shape(statistic), workers=1)
    for name, model in (("planted", planted), ("null", null)):
        if not isinstance(model, Model):
            raise TypeError(f"{name} must be a model, such as ErdosRenyi(100), got {model!r}")
    if planted.n != null.n:
        raise ValueError(f"the models must have the same number of vertices, got {planted.n} and {null.n}")
    trials, key = as_integer(trials, "trials", 2), as_key(rng)

    def measure(model: Model, role: str, trial: int) -> float:
        graph = model.sample(rng=derive(key, role, trial), workers=1).graph
        value = function(graph)
        if not isinstance(value, numbers.Real | np.bool_) or not math.isfinite(value):
            raise ValueError(f"statistic must return a finite number, got {value!r}")
        return float(value)

    def run(trial: int) -> tuple[float, float] | None:
        if trial >= 2 and budget.exhausted:
            return None
        budget.report("trials", trial, trials)
        return measure(planted, "planted", trial), measure(null, "null", trial)

    values: list[tuple[float, float]] = []
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        for start in range(0, trials, _BATCH):
            values += filter(None, budget.map(run, range(start, min(trials, start + _BATCH))))
            if budget.exhausted:
                break
    stopped_by = budget.stopped_by if len(values) < trials else None
    planted_values, null_values = np.array(values).T
    return _summarize(planted_values, null_values, key, stopped_by or "trials")
