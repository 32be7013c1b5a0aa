"""``planted solve``."""

from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from planted.cli import graphs, options, output
from planted.cli.graphs import GraphSource, graph_input
from planted.cli.lists import list_options, read_lists
from planted.cli.results import Outputs, for_each
from planted.cli.solutions import as_lines, as_record, class_lines

if TYPE_CHECKING:
    from planted.graph import Graph
    from planted.solving import Solution


@click.command()
@graph_input
@click.option("-q", type=click.IntRange(min=1), help="Stop at this many colors; exit 1 if they are not reached.")
@list_options
@click.option("--balance", is_flag=True, help="Make the classes as equal in size as possible: Q of them, with -q.")
@options.cliques
@click.option(
    "--method", default="auto", show_default=True, help="auto, beam, tabu, weighted, bp, spectral or neighbors."
)
@click.option("-o", "--output", "path", type=options.SolutionPath(), help="Write the solution: DIMACS, .csv or .json.")
@click.option("--certificate", type=options.OutputPath(), help="Write the proof of the lower bound.")
@click.option("--start", type=click.Path(readable=False), help="A solution to go on from, such as an earlier -o.")
@click.option("--truth", type=click.Path(readable=False), help="A solution to report the overlap with.")
@graphs.count_from
@graphs.file_encoding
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
    plot: str | None,
    lists: str | None,
    ignore_lists: bool,
    count_from: int | None,
    file_encoding: str | None,
    seed: int,
    as_json: bool,
    **settings: Any,
) -> int:
    """Find the best coloring, and prove a lower bound.

    A long run rewrites -o and --certificate as it improves. A file with many graphs gives one result each.
    The exit status is 1 if no coloring is found that keeps the lists.
    """
    from planted.formats import write_solution
    from planted.pictures import picture_format, save_before_and_after
    from planted.refutation import write_certificate
    from planted.solving import solve

    # The start may be the output too: it is read first, and the result is never worse.
    inputs = [source.path, settings["truth"], lists]
    options.check_files(inputs=inputs, outputs=[path, certificate, plot], as_json=as_json)
    options.check_files(inputs=[settings["start"]], outputs=[certificate, plot], as_json=False)
    if plot:
        picture_format(plot)

    def run(graph: "Graph") -> tuple[bool, str]:
        for name in ("start", "truth"):
            if settings[name]:
                settings[name] = source.read_solution(settings[name], graph, count_from, file_encoding)
        settings["lists"] = read_lists(source, graph, lists, ignore_lists, file_encoding)
        proof = certificate, lambda found, to: write_certificate(found.certificate, to)
        outputs: Outputs[Solution] = Outputs(
            (path, lambda found, to: write_solution(found, to, graph=graph)),
            proof,
            (plot, lambda found, to: save_before_and_after(graph, found.class_numbers, to)),
        )
        with output.progress_bar() as progress, outputs.kept_current(path, certificate) as save:
            solution = solve(graph, q, rng=seed, progress=progress, on_improvement=save, **settings)
        if not solution.feasible:
            outputs = Outputs(proof)

        def show(written: set[str]) -> None:
            lines = chain([] if path in written else class_lines(solution), as_lines(solution, settings["balance"]))
            output.emit(as_record(solution) if as_json else {}, lines, as_json=as_json, to_stderr=outputs.take_stdout)

        outputs.deliver(solution, show)
        missed = not solution.feasible or (q is not None and solution.colors > q)
        if missed and solution.palette is None and not as_json:  # A partition would not keep lists.
            output.note(
                f"`planted partition -q {q}{' --cliques' * solution.cliques}` finds {q} classes with few conflicts"
            )
        return missed, solution.stopped_by

    single = lists or path or certificate or plot or settings["start"] or settings["truth"]
    return for_each([source.read()] if single else source.read_all(), run)
