"""`reproduce`: running the sections and writing the page."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from planted.experiments.report.lab import Lab, Section
from planted.experiments.report.page import render
from planted.experiments.trials import trial_conditions
from planted.runtime.budget import Budget, Progress
from planted.runtime.files import PathLike, is_replaceable, replacing
from planted.runtime.streams import Seed, as_key


@dataclass(frozen=True)
class Report:
    """The outcome of `reproduce`: its `sections`, the first of which answers the paper's title, and the whole page."""

    sections: tuple[Section, ...]
    html: str = field(repr=False)
    seconds: float

    def __repr__(self) -> str:
        return f"Report({len(self.sections)} sections, {self.seconds:.0f} s)"


def _steps() -> dict[str, Callable[[Lab], Section]]:
    from planted.experiments.report import counting, gap, quiet, recovering, refuting, title

    return {
        "planted coloring beside planted clique": title.title,
        "the detection-recovery gap": gap.gap,
        "Theorem 2.5": recovering.common_neighbors,
        "Theorem 2.7": recovering.reduction,
        "Theorem 2.9": counting.edge_count,
        "Theorem 2.10": counting.low_degree,
        "Theorem 2.16": refuting.trace,
        "Theorem 2.17": quiet.plantings,
        "Theorem 2.20": quiet.duality,
        "Proposition A.1": refuting.one_class_more,
    }


def _write(path: PathLike, html: str) -> None:
    with replacing(path) as stream:
        stream.write(html.encode())


def reproduce(
    path: PathLike | None = None,
    *,
    full: bool = False,
    quick: bool = False,
    rng: Seed = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Put the paper's results to the test at finite n, and write one self-contained HTML page.

    It covers Theorems 2.5, 2.7, 2.9, 2.10, 2.16, 2.17 and 2.20, Proposition A.1, the detection-recovery gap, and the
    question in the title. Everything is computed afresh, in a few minutes of one core. Efforts are counted in work, so
    a seed gives the same report on any number of workers.

    Parameters
    ----------
    path : path, optional
        The page to write. A run that is interrupted, or fails, leaves the sections that it finished, marked as such.
    full : bool
        Larger graphs and more trials, for over ten times the work.
    quick : bool
        Small graphs and few trials, to see the page in seconds. Its estimates are rough.
    rng, workers, progress
        The seed, the cores, and a callback.

    Examples
    --------
    >>> reproduce("report.html").sections[1]  # doctest: +SKIP
    Section(name='gap', title='The detection-recovery gap')
    """
    if full and quick:
        raise ValueError("a report is either full or quick, not both")
    start, steps, budget = time.monotonic(), _steps(), Budget(workers=workers, progress=progress)
    lab = Lab("full" if full else "quick" if quick else "default", as_key(rng), Budget(workers=workers))
    run = f"{lab.scale} size, seed {rng}" if isinstance(rng, int) else f"{lab.scale} size"
    sections: list[Section] = []
    try:
        with trial_conditions():
            for done, (stage, step) in enumerate(steps.items()):
                if path is not None and sections and is_replaceable(path):  # So that even a killed run leaves them.
                    _write(path, render(sections, run, list(steps)[done:]))
                budget.report(stage, done, len(steps))
                sections.append(step(lab))
    except BaseException as error:
        if path is not None and sections:
            _write(path, render(sections, run, list(steps)[len(sections) :]))
            error.add_note(f"{path} has the {len(sections)} of {len(steps)} sections that were finished")
        raise
    html = render(sections, run)
    if path is not None:
        _write(path, html)
    return Report(tuple(sections), html, time.monotonic() - start)
