"""Trials summed up for drawing: a mean with its interval for each cell, and cells joined into curves."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from planted.experiments.results import Results
from planted.experiments.rules import names_in
from planted.runtime.jit import Array

_Z = 1.959964


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a chance.

    >>> [round(end, 3) for end in wilson_interval(10, 10)]
    [0.722, 1.0]
    """
    center, spread = successes + _Z**2 / 2, _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max(0.0, (center - spread) / (trials + _Z**2)), min(1.0, (center + spread) / (trials + _Z**2))


class Mean(NamedTuple):
    """A cell's mean of one column, its 95% interval, and the number of trials that have the column."""

    value: float
    low: float
    high: float
    trials: int


def mean_of(cell: Results, column: str) -> Mean | None:
    """Wilson's interval for a yes or no, Student's for a number, none for an exact value. None without a trial."""
    from scipy.special import stdtrit

    values = [value for row in cell.rows() if isinstance(value := row.get(column), int | float)]
    if not values:
        return None
    count, mean = len(values), float(np.mean(values))
    if cell.values("task") in (["advantage"], ["mmse"]):
        return Mean(mean, mean, mean, count)
    if isinstance(values[0], bool):
        return Mean(mean, *wilson_interval(round(mean * count), count), count)
    error = stdtrit(count - 1, 0.975) * np.std(values, ddof=1) / math.sqrt(count) if count > 1 else math.nan
    return Mean(mean, mean - error, mean + error, count)


@dataclass(frozen=True, eq=False)
class Curve:
    """Cells that differ in one key, in its order. `label` holds what sets them apart from other curves."""

    label: dict[str, Any]
    cells: list[dict[str, Any]]
    x: Array
    y: Array
    low: Array
    high: Array
    trials: Array


def share_curve(x: Sequence[float], successes: Iterable[int], trials: int) -> Curve:
    """The curve of counts that come from no sweep."""
    means = [Mean(count / trials, *wilson_interval(count, trials), trials) for count in successes]
    return Curve({}, [], np.array(x, float), *np.array(means).T)


def is_numeric(results: Results, key: str) -> bool:
    """Whether `key` can be an axis."""
    values = [value for value in results.values(key) if value is not None]
    return bool(values) and all(type(value) in (int, float) for value in values)


def default_axis(results: Results) -> str:
    """The key to draw along: q or k if it varies at a fixed n, else another number that varies, else n."""
    free = [key for key in results.distinguishing() if key not in ("n", "seed") and is_numeric(results, key)]
    return min(free, key=lambda key: key not in ("q", "k"), default="n")


def other_keys(results: Results, *axes: str) -> list[str]:
    """The keys that still tell cells apart once `axes` are drawn."""
    free = results.distinguishing()
    return [key for key in free if key not in axes] if set(axes) <= set(free) else results.distinguishing(given=axes)


def _with_rules(results: Results, x: str) -> Results:
    """A key that follows `x` by a rule stands as that rule, which is what stays the same along a curve."""

    def restated(parameters: dict[str, Any]) -> dict[str, Any]:
        rules = {key: parameters.get(f"{key}_rule", "") for key in parameters if key != x}
        return parameters | {key: rule for key, rule in rules.items() if x in names_in(rule)}

    return replace(results, cells={cell: restated(parameters) for cell, parameters in results.cells.items()})


def curves_of(results: Results, x: str, column: str) -> list[Curve]:
    """The mean of `column` against the key `x`, one curve for each combination of the other keys."""
    if not is_numeric(results, x):
        numeric = [key for key in results.keys if is_numeric(results, key)]
        raise ValueError(
            f"an axis must be one of {', '.join(numeric)}, got {x!r}" if numeric else "there are no trials"
        )
    curves = []
    for label, group in _with_rules(results, x).split(other_keys(results, x)):
        ordered = sorted((cell for cell in group.cells if x in group.cells[cell]), key=lambda c: group.cells[c][x])
        means = {cell: mean_of(replace(results, cells={cell: results.cells[cell]}), column) for cell in ordered}
        if cells := [results.cells[cell] for cell in ordered if means[cell]]:
            columns = np.array([mean for mean in means.values() if mean]).T
            curves.append(Curve(label, cells, np.array([cell[x] for cell in cells], float), *columns))
    if not curves:
        known = dict.fromkeys(key for row in results.rows() for key in row if isinstance(row[key], int | float))
        raise ValueError(f"no trial has a value of {column!r}; there are {', '.join(known)}")
    return curves
