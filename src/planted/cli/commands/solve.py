"""``planted solve``."""

from itertools import chain
from typing import Any

import click

from planted.cli import options, output
from planted.cli.graphs import GraphSource, graph_input
from planted.cli.solutions import as_lines, as_record, class_lines


@click.command()
@graph_input
@click.option("-q", type=click.IntRange(min=1), help="Stop at this many colors; exit 1 if they are not reached.")
@options.cliques
@click.option("--method", default="auto", show_default=True, help="auto, beam, tabu, spectral or neighbors.")
@click.option("-o", "--output", "path", type=options.OutputPath(), help="Write the solution: DIMACS, .csv or .json.")
@click.option("--certificate", type=options.OutputPath(), help="Write the proof of the lower bound.")
@click.option("--truth", type=click.Path(readable=False), help="A solution to report the overlap with.")
@click.option("--plot", type=options.OutputPath(), help="Draw the matrix before and after sorting: .png, .pdf or .svg.")
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(
    source: GraphSource,
    q: int | None,
    path: str | None,
    certificate: str | None,
    truth: str | None,
    plot: str | None,
    seed: int,
    as_json: bool,
    **settings: Any,
) -> int:
    """Find the best coloring, and prove a lower bound.

    A file with many graphs gives one result each.
    """
    from planted.formats import read_solution, write_solution
    from planted.pictures import picture_format, save_before_and_after
    from planted.refutation import write_certificate
    from planted.solver import solve

    options.check_files(inputs=[source.path, truth], outputs=[path, certificate, plot], as_json=as_json)
    if plot:
        picture_format(plot)
    missed = False
    for graph in [source.read()] if path or certificate or truth or plot else source.read_all():
        labels = read_solution(truth, graph).labels if truth else None
        with output.progress_bar() as progress:
            solution = solve(graph, q, truth=labels, rng=seed, progress=progress, **settings)
        if path:
            write_solution(solution.labels, path, graph=graph, cliques=solution.cliques)
        if certificate:
            write_certificate(solution.certificate, certificate)
        lines = chain([] if path else class_lines(solution), as_lines(solution))
        output.emit(as_record(solution), lines, as_json=as_json, to_stderr="-" in (path, certificate))
        if plot:
            save_before_and_after(graph, solution.labels, plot)
        missed |= q is not None and solution.colors > q
        if solution.stopped_by == "interrupt":
            break
    return int(missed)
