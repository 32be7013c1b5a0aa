"""``planted reproduce``."""

import math
from typing import TYPE_CHECKING, Any

import click

from planted.cli import options, output

if TYPE_CHECKING:
    from planted.experiments import Section


def _record(section: "Section") -> dict[str, Any]:
    """A section without its picture. A threshold that was not reached is null."""
    table = [{key: None if value == math.inf else value for key, value in row.items()} for row in section.table]
    return {key: value for key, value in vars(section).items() if key != "picture"} | {"table": table}


@click.command()
@click.option(
    "-o", "--output", "path", type=options.OutputPath(), default="report.html", show_default=True, help="The report."
)
@click.option("--full", is_flag=True, help="Larger graphs and more trials: over ten times the work.")
@click.option("--quick", is_flag=True, help="Small graphs and few trials: a rough page in seconds.")
@options.seed
@options.workers
@options.as_json
def command(path: str, full: bool, quick: bool, seed: int, workers: int | None, as_json: bool) -> None:
    """Test the paper's results, and write an HTML report.

    The paper is "Is Planted Coloring Easier than Planted Clique?" (arXiv:2303.00252). The report sets each main theorem
    beside an experiment, and takes a few minutes. An interrupted run leaves the sections that it finished.
    """
    options.check_files(inputs=[], outputs=[path], as_json=as_json)
    from planted.experiments import reproduce
    from planted.runtime.files import is_stdout

    try:
        with output.progress_bar() as progress:
            report = reproduce(path, full=full, quick=quick, rng=seed, workers=workers, progress=progress)
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", ()):
            output.note(f"interrupted: {note}")
        raise
    sections = list(map(_record, report.sections))
    lines = [f"{part.title}\n  {part.finding}" for part in report.sections]
    lines.append(f"{path}: {len(sections)} sections, computed in {report.seconds:.0f} s")
    record = {"report": path, "seconds": report.seconds, "sections": sections}
    output.emit(record, lines, as_json=as_json, to_stderr=is_stdout(path))
