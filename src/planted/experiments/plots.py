"""Sweeps drawn onto a matplotlib `ax`. Each function takes `Results` or the path of a store."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from planted.experiments.cells import describe
from planted.experiments.curves import Curve, curves_of, default_axis, other_keys
from planted.experiments.exponents import ThresholdFit, fit_threshold
from planted.experiments.results import Results, ResultsLike, as_results
from planted.experiments.theory import paper_thresholds
from planted.experiments.values import SIZES
from planted.runtime.jit import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SUCCESS = {
    "recover": "recovered",
    "detect": "detected",
    "refute": "refuted",
    "advantage": "with Adv² ≥ 2",
    "mmse": "with half the error removed",
}
_MARKERS = "os^Dv"
_DASHES = ("--", ":")
_MOST_TICKS = 9


def label_of(parameters: Mapping[str, Any]) -> str:
    """Parameters as plain text: matplotlib would take what is between dollars for a formula."""
    return describe(parameters).replace("$", r"\$")


def _column_name(results: Results, column: str) -> str:
    tasks = results.values("task")
    if column == "success":
        return f"share {_SUCCESS[tasks[0]]}" if len(tasks) == 1 and tasks[0] in _SUCCESS else "share of successes"
    return "log₁₀(Adv² − 1)" if column == "log10_excess" else f"mean {column}"


def _finish(ax: "Axes", legend: Literal["best", "upper left"] = "best") -> None:
    ax.grid(alpha=0.25)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc=legend, fontsize="small")


def log_axis(axis: Any, values: Iterable[float] = ()) -> None:
    """Make `axis` logarithmic, with plain numbers on it: `values` themselves if they are given and few."""
    from matplotlib import ticker

    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    marks, (low, high) = sorted(set(values)), axis.get_view_interval()
    if high > 500 * low or high >= 1e6:
        return
    if 0 < len(marks) <= _MOST_TICKS and np.all(np.diff(np.log(marks)) > np.log(high / low) / 12):
        axis.set_ticks(marks)
    else:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high > 12 * low else (1, 1.5, 2, 3, 5, 7)))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,g}"))
    axis.set_minor_formatter(ticker.NullFormatter())


def draw_curve(ax: "Axes", curve: Curve, x: Array, **style: Any) -> None:
    """One curve against `x`, with its band."""
    [line] = ax.plot(x, curve.y, **{"marker": "o", "markersize": 4, **style})
    ax.fill_between(x, curve.low, curve.high, color=line.get_color(), alpha=0.12, linewidth=0)


def plot_success(
    results: ResultsLike, ax: "Axes", *, x: str | None = None, y: str = "success", scale: float = 0
) -> None:
    """Draw the share of successes, or the mean of the column `y`, against the key `x`, with 95% bands.

    There is a curve for each combination of the other keys. A trial that failed or timed out without reaching its goal
    counts as no success. With `scale`, the axis is x/n^scale, which makes the curves of different n meet if that is the
    threshold's exponent.
    """
    results = as_results(results)
    x = x or default_axis(results)
    curves = curves_of(results, x, y)
    places = [curve.x / np.array([cell.get("n", 1) for cell in curve.cells], float) ** scale for curve in curves]
    for index, (curve, place) in enumerate(zip(curves, places, strict=True)):
        draw_curve(ax, curve, place, marker=_MARKERS[index % len(_MARKERS)], label=label_of(curve.label) or None)
    if (every := np.concatenate(places)).min() > 0 and every.max() > 8 * every.min():
        log_axis(ax.xaxis, every)
    elif np.all(every % 1 == 0):
        ax.locator_params("x", integer=True)
    if y in ("success", "exact", "almost_exact", "valid", "overlap"):
        ax.set_ylim(-0.03, 1.03)
    power = {0: "", 0.5: " / √n", 1: " / n"}.get(scale, f" / $n^{{{scale:.3g}}}$")
    ax.set(xlabel=x + power, ylabel=_column_name(results, y))
    _finish(ax)


def _edges(values: Array, logarithmic: bool) -> Array:
    """The borders of tiles around sorted `values`."""
    if logarithmic:
        return np.exp(_edges(np.log(values), False))
    if len(values) == 1:
        return values[0] + np.array([-0.1, 0.1])
    middles = (values[1:] + values[:-1]) / 2
    return np.concatenate([[2 * values[0] - middles[0]], middles, [2 * values[-1] - middles[-1]]])


def _draw_thresholds(ax: "Axes", results: Results, key: str, sizes: Array) -> None:
    """The paper's lines, if all cells have the same ones. The view stays on the data."""
    lines = {tuple(paper_thresholds(cell, key)) for cell in results.cells.values()}
    ax.set_ylim(ax.get_ylim())
    for line, dashes in zip(lines.pop() if len(lines) == 1 else (), _DASHES, strict=False):
        ax.plot(sizes, line.constant * sizes**line.exponent, dashes, color="black", label=line.label)


def plot_heatmap(
    results: ResultsLike, ax: "Axes", *, x: str = "n", y: str | None = None, value: str = "success"
) -> None:
    """Draw the mean of the column `value` over two keys, by default n and q or k, with the paper's thresholds.

    The cells must differ in `x` and `y` alone; pick them with `Results.where`. Each `x` may have its own values of `y`.
    """
    from matplotlib.colors import CenteredNorm, Normalize

    results = as_results(results)
    y = y or default_axis(results)
    if x == y:
        raise ValueError(f"a heat map needs a grid over two numbers, and this has only {x}")
    curves_of(results, x, value)
    if others := other_keys(results, x, y):
        raise ValueError(f"a heat map shows one value of {others[0]} at a time, got {results.values(others[0])}")
    columns = {
        label[x]: curves_of(part, y, value)[0]
        for label, part in results.split([x])
        if label and any(row.get(value) is not None for row in part.rows())
    }
    places, shades = np.array(sorted(columns), float), np.concatenate([curve.y for curve in columns.values()])
    norm = Normalize(0, 1) if shades.min() >= 0 and shades.max() <= 1 else Normalize(shades.min(), shades.max())
    if value == "log10_excess":
        norm = CenteredNorm(0, np.abs(shades).max() or 1)
    borders = _edges(places, x in SIZES)
    for index, (_, curve) in enumerate(sorted(columns.items())):
        tiles = borders[index : index + 2], _edges(curve.x, y in SIZES), curve.y[:, None]
        mesh = ax.pcolormesh(*tiles, norm=norm, cmap="coolwarm_r")
    for axis, key, marks in ((ax.xaxis, x, places), (ax.yaxis, y, np.concatenate([c.x for c in columns.values()]))):
        if key in SIZES:
            log_axis(axis, marks)
    if x == "n":
        _draw_thresholds(ax, results, y, borders[[0, -1]])
    ax.figure.colorbar(mesh, ax=ax, label=_column_name(results, value))
    ax.set(xlabel=x, ylabel=y)
    _finish(ax, "upper left")
    ax.grid(False)


def plot_advantage(results: ResultsLike, ax: "Axes") -> None:
    """Draw the exact Adv² − 1, or its bound, against the degree D. Below the line at 1 the model is still quiet."""
    results = as_results(results)
    if "advantage" not in results.values("task"):
        raise ValueError("there are no trials of the task advantage")
    results = results.where(task="advantage")
    plot_success(results, ax, x="D", y="log10_excess")
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_xlabel("degree D")


def draw_fit(ax: "Axes", fit: ThresholdFit, name: str, **style: Any) -> None:
    """A fit's crossings with their intervals, and its line."""
    sizes, values, low, high = np.array(fit.crossings, float).T
    bars = ax.errorbar(sizes, values, [values - low, high - values], fmt="o", markersize=4, capsize=2, **style)
    label = f"{name}exponent {fit.exponent:.2f} ({fit.interval[0]:.2f} to {fit.interval[1]:.2f})"
    ax.plot(sizes, fit.constant * sizes**fit.exponent, color=bars[0].get_color(), label=label)


def plot_exponent(results: ResultsLike, ax: "Axes", *, x: str | None = None, y: str = "success") -> list[ThresholdFit]:
    """Draw `fit_threshold` for each combination of the other keys that has one, beside the paper's thresholds."""
    results = as_results(results)
    x, fits, refusal = x or default_axis(results), [], ValueError("there are no trials")
    for label, part in results.split(other_keys(results, "n", x)):
        try:
            fit = fit_threshold(part, x=x, y=y)
        except ValueError as error:
            refusal = error
        else:
            draw_fit(ax, fit, f"{label_of(label)}: " * bool(label))
            fits.append(fit)
    if not fits:
        raise refusal
    crossings = np.array([crossing for fit in fits for crossing in fit.crossings], float)
    ax.set_ylim(crossings[:, 2].min() / 1.5, crossings[:, 3].max() * 1.5)
    log_axis(ax.xaxis, crossings[:, 0])
    log_axis(ax.yaxis)
    _draw_thresholds(ax, results, x, np.array([crossings[:, 0].min(), crossings[:, 0].max()]))
    ax.set(xlabel="n", ylabel=f"{x} at which {y} crosses 1/2")
    _finish(ax)
    return fits
