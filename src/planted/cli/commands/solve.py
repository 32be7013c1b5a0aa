"""``planted solve``."""

from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from planted.cli import graphs, options, output
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.lists import list_options, read_lists
from planted.cli.numbers import positive
from planted.cli.results import Outputs, for_each
from planted.cli.solutions import as_lines, as_record, class_lines

if TYPE_CHECKING:
    from planted.graph import Graph
    from planted.solving import Solution


@click.command(cls=GraphCommand)
@graph_input
@click.option("-q", "--colors", "q", type=positive, metavar="Q", help="Stop once Q colors suffice; else exit with 1.")
@list_options
@click.option("--balance", is_flag=True, help="Use the colors equally often, as far as possible. With -q, use all Q.")
@options.cliques
@click.option(
    "--method",
    metavar="NAME",
    default="auto",
    help="Run only one search: beam, tabu, weighted, bp, spectral or neighbors.  [default: auto, which picks for you]",
)
@click.option(
    "-o", "--output", "path", type=options.SolutionPath(), help="Write the coloring: .csv, .tsv, .json, or else DIMACS."
)
@click.option(
    "--certificate", type=options.OutputPath(), help="Write the proof of the lower bound, for `planted verify`."
)
@click.option("--start", type=click.Path(readable=False), metavar="FILE", help="Continue from this coloring.")
@click.option("--truth", type=click.Path(readable=False), metavar="FILE", help="Compare the result with this coloring.")
@graphs.count_from
@graphs.file_encoding
@options.plot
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
    """Color a graph, and prove a lower bound on its colors.

    It uses as few colors as it can, and the result is optimal if the bound says that so many are needed. Without -o it
    prints each class: the vertices of one color. With --lists, the exit status is 1 if it finds no coloring that gives
    each vertex a color from its list.

    Ctrl-C ends the run with the best result so far. A long run also rewrites -o and --certificate as it improves. A
    file with many graphs gives one result each.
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
            instead = f"planted partition -q {q}{' --cliques' * solution.cliques}"
            output.note(f"-q {q} was not reached; `{instead}` comes as close as it can, by allowing conflicts")
        return missed, solution.stopped_by

    single = lists or path or certificate or plot or settings["start"] or settings["truth"]
    return for_each([source.read()] if single else source.read_all(), run)
