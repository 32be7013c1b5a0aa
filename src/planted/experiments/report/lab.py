"""What the sections of the report are made with, and what each of them hands back."""

import io
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from planted.experiments.results import Results
from planted.experiments.runner import sweep
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.runtime.streams import derive

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCALES = ("quick", "default", "full")

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Section:
    """One result of the paper, put to the test. All text is plain.

    Attributes
    ----------
    name : str
        A short name, fit for a file or a link.
    title, claim, experiment : str
    finding : str
        What came out, in this run's numbers.
    finite_size : str
        Where that differs from the asymptotic claim.
    table : list of dict
        The main numbers.
    picture : bytes
        A PNG.
    """

    name: str
    title: str
    claim: str = field(repr=False)
    experiment: str = field(repr=False)
    finding: str = field(repr=False)
    finite_size: str = field(repr=False)
    table: list[dict[str, Any]] = field(repr=False)
    picture: bytes = field(repr=False)


@dataclass(frozen=True)
class Lab:
    """The size, seed and threads of one run of the report."""

    scale: str
    seed: int
    budget: Budget

    def pick(self, quick: Value, default: Value, full: Value) -> Value:
        """Whichever suits this run's size."""
        return (quick, default, full)[SCALES.index(self.scale)]

    def rng(self, *path: int | str) -> int:
        """The seed of one sample."""
        return derive(self.seed, *path)

    def sweep(self, **spec: Any) -> Results:
        """A complete sweep. A report is never written around a trial that failed."""
        results = sweep(spec, seed=self.seed, workers=self.budget.workers)
        if results.stopped_by != "trials":
            raise KeyboardInterrupt
        if error := next((row["error"] for row in results.rows() if row["status"] != "ok"), None):
            raise RuntimeError(f"a trial of the report failed: {error}")
        return results

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        """`function` of each item, on all threads."""
        return self.budget.map(function, items)


def new_figure(panels: int, **options: Any) -> tuple["Figure", Any]:
    """A figure with a row of one or two panels, or with two rows of two."""
    from matplotlib.figure import Figure

    rows = math.ceil(panels / 2)
    figure = Figure(figsize=(7 if panels == 1 else 10, 3.9 * rows), dpi=130, layout="constrained")
    axes = figure.subplots(rows, panels // rows, **options)
    return figure, axes.ravel() if rows > 1 else axes


def finish(figure: "Figure") -> bytes:
    """Give each panel its grid and legend, and render the figure."""
    for ax in figure.axes:
        ax.grid(alpha=0.25)
        ax.spines[["top", "right"]].set_visible(False)
        if ax.get_legend() is None and ax.get_legend_handles_labels()[0]:
            ax.legend(fontsize="small")
    stream = io.BytesIO()
    figure.savefig(stream, format="png")
    return stream.getvalue()


def listed(items: Iterable[Any]) -> str:
    """Items as a sentence lists them.

    >>> listed([500, 1000, 2000])
    '500, 1,000 and 2,000'
    """
    *first, last = (f"{item:,}" if isinstance(item, int) else str(item) for item in items)
    return f"{', '.join(first)} and {last}" if first else last


def steady_from(x: Array, holds: Array) -> float:
    """The least `x` from which `holds` is true at every point; infinite if it fails at the last."""
    return float(x[x > x[~holds].max(initial=0)].min(initial=math.inf))


def first_true(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The least integer from `low` to `high` at which a rising condition holds, or `high` + 1."""
    return low + bisect_left(range(low, high + 1), True, key=holds)
