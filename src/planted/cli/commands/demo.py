"""``planted demo``."""

import click

from planted.cli import options, output
from planted.cli.solutions import as_lines, as_record

_VERTICES, _COLORS = 500, 15


@click.command()
@click.option("--plot", type=options.OutputPath(), default="planted-demo.png", show_default=True, help="The picture.")
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(plot: str, seed: int, workers: int | None, time_limit: float | None, as_json: bool) -> int:
    """Hide a coloring, recover it, prove it optimal, and draw it."""
    from planted.models import PlantedColoring
    from planted.pictures import picture_format, save_before_and_after
    from planted.solving import solve
    from planted.verification import verify

    picture_format(plot)
    if not as_json:
        click.echo(f"Hiding a coloring with {_COLORS} colors in a random graph of {_VERTICES} vertices.")
        click.echo("The first run after an install is slow, because it compiles the search.")
    sample = PlantedColoring(_VERTICES, _COLORS).sample(rng=seed, workers=workers)
    graph = sample.graph
    with output.progress_bar() as progress:
        solution = solve(
            graph, truth=sample.labels, time_limit=time_limit, workers=workers, rng=seed, progress=progress
        )
    verdicts = [verify(graph, solution.labels), verify(graph, solution.certificate)]
    save_before_and_after(graph, solution.labels, plot)
    lines = [
        "The solver was given only the graph:\n",
        *as_lines(solution),
        "",
        *(f"{'Verified' if verdict.valid else 'Refused'}: {verdict.reason}" for verdict in verdicts),
        f"Drew the adjacency matrix, before and after sorting by color, in {plot}",
    ]
    output.emit(as_record(solution) | {"valid": all(verdicts), "plot": plot}, lines, as_json=as_json)
    return int(not all(verdicts))
