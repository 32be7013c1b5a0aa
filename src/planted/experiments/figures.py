"""`plot`: choosing the panels that suit a store, and saving them as one picture."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from planted.experiments.curves import default_axis, other_keys
from planted.experiments.exponents import ThresholdFit, fit_threshold
from planted.experiments.plots import label_of, plot_advantage, plot_exponent, plot_heatmap, plot_success
from planted.experiments.results import Results, ResultsLike, as_results
from planted.pictures import picture_format
from planted.runtime.files import PathLike, replacing

KINDS = ("auto", "success", "heatmap", "advantage", "exponent")

_MOST_PANELS = 30
_MOST_CURVES = 10


class _Panel(NamedTuple):
    kind: str
    title: dict[str, Any]
    draw: Callable[..., Any]


@dataclass(frozen=True)
class Plot:
    """What `plot` drew: the kind of each panel, and each fitted threshold with the keys that set its cells apart."""

    panels: tuple[str, ...]
    fits: tuple[tuple[dict[str, Any], ThresholdFit], ...]


def _uncrowded(results: Results, x: str, title: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Results]]:
    """Parts with few enough curves for one panel. The keys with the fewest values are the first to be split."""
    keys = other_keys(results, x)
    if len(keys) < 2 or len(results.split(keys)) <= _MOST_CURVES:
        yield title, results
        return
    for label, part in results.split([min(keys, key=lambda key: len(results.values(key)))]):
        yield from _uncrowded(part, x, title | label)


def _fits(results: Results, x: str, y: str, title: dict[str, Any]) -> list[tuple[dict[str, Any], ThresholdFit]]:
    fits = []
    for label, part in results.split(other_keys(results, "n", x)):
        with suppress(ValueError):  # These cells do not cross one half.
            fits.append((title | label, fit_threshold(part, x=x, y=y)))
    return fits


def _column(results: Results) -> str:
    """What to draw where the user has not said: success, or the value itself where that says more."""
    first = next(iter(results.cells.values()))
    if first["task"] == "advantage":
        return "log10_excess"
    if first["task"] == "mmse":
        return "explained_bound" if first.get("bound") else "explained"
    return "lower_bound" if first["task"] == "refute" and not {"q", "k", "goal"} & set(first) else "success"


def _panels(results: Results, title: dict[str, Any], kind: str, x: str, y: str, scale: float) -> Iterator[_Panel]:
    """The curves and heat maps of one task and one model."""
    exact, free = title["task"] == "advantage", results.distinguishing()
    if exact and (kind == "advantage" or (kind == "auto" and "D" in free)):
        for label, part in _uncrowded(results, "D", title):
            yield _Panel("advantage", label, partial(plot_advantage, part))
    if kind == "success" or (kind == "auto" and not (exact and x == "D")):
        for label, part in _uncrowded(results, x, title):
            yield _Panel("success", label, partial(plot_success, part, x=x, y=y, scale=scale))
    if kind == "heatmap" or (kind == "auto" and x != "n" and {"n", x} <= set(free)):
        across = "n" if "n" in free and x != "n" else next(iter(other_keys(results, x)), "n")
        for label, part in results.split(other_keys(results, across, x)):
            yield _Panel("heatmap", title | label, partial(plot_heatmap, part, x=across, y=x, value=y))


def _save(panels: list[_Panel], path: PathLike) -> None:
    from matplotlib.figure import Figure

    columns = len(panels) if len(panels) <= 3 else 2 if len(panels) == 4 else 3
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(5.6 * columns, 4.2 * rows), dpi=130, layout="constrained")
    for index, panel in enumerate(panels, 1):
        ax = figure.add_subplot(rows, columns, index)
        panel.draw(ax)
        ax.set_title(label_of(panel.title), fontsize="medium")
    with replacing(path) as stream:
        figure.savefig(stream, format=picture_format(path))


def plot(
    results: ResultsLike,
    path: PathLike,
    *,
    kind: str = "auto",
    x: str | None = None,
    y: str | None = None,
    scale: float = 0,
) -> Plot:
    """Draw every task and model of a sweep into one picture. It takes a pass over the trials for each panel.

    Parameters
    ----------
    results : Results or the path of a store
    path : path
        A .png, .pdf or .svg file.
    kind : {"auto", "success", "heatmap", "advantage", "exponent"}
        By default, each kind that the grid allows.
    x : str, optional
        The key along the curves: by default q or k.
    y : str, optional
        The column drawn: by default ``success``.
    scale : float
        Divide the axis of the success curves by this power of n.

    Examples
    --------
    >>> from planted import sweep
    >>> results = sweep({"task": "advantage", "model": "clique", "n": 100, "k": 10, "D": [1, 2, 3]})
    >>> plot(results, getfixture("tmp_path") / "advantage.png").panels
    ('advantage',)
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, got {kind!r}")
    picture_format(path)
    results, fits = as_results(results), []
    panels: list[_Panel] = []
    if not len(results):
        raise ValueError("there are no trials to draw")
    for title, part in results.split(["task", "model"]):
        axis = x or default_axis(part)
        panels += _panels(part, title, kind, axis, y or _column(part), scale)
        found = _fits(part, axis, y or "success", title) if kind in ("auto", "exponent") else []
        if found or kind == "exponent":
            panels.append(_Panel("exponent", title, partial(plot_exponent, part, x=axis, y=y or "success")))
        fits += found
    if not panels:
        raise ValueError("there are no trials of the task advantage")
    if len(panels) > _MOST_PANELS:
        raise ValueError(f"that is {len(panels)} panels, and the most is {_MOST_PANELS}: pick one kind or fewer cells")
    if failed := sum(cell["failed"] for cell in results.summary()):
        warnings.warn(f"{failed:,} trials failed with an error, and count as no success", stacklevel=2)
    _save(panels, path)
    return Plot(tuple(panel.kind for panel in panels), tuple(fits))
