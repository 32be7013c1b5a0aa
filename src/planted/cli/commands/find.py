"""``planted find``."""

from typing import TYPE_CHECKING, Any

import click

from planted.cli import options, output
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.numbers import positive
from planted.cli.results import Outputs, timeline
from planted.cli.solutions import STOPS, listing

if TYPE_CHECKING:
    from planted.solving import FoundSets


def _lines(found: "FoundSets", sets: list[list[Any]], left_out: list[Any]) -> list[str]:
    noun = "independent set" if found.independent else "clique"
    lines = [f"{noun} of {len(members)}: {listing(members, len(members))}" for members in sets]
    if found.beyond_chance:
        lines.append("checked; too large for chance in a random graph of this density")
    else:
        lines.append("checked; the largest found, which may or may not be planted")
    if found.maximum or (found.upper_bound or len(found.labels)) < len(found.labels):
        lines.append(f"proved{' maximum' * found.maximum}: no {noun} is larger than {found.upper_bound}")
    lines.append("vertices left out: " + (f"{len(left_out):,} ({listing(left_out)})" if left_out else "none"))
    return [*lines, f"stopped by: {STOPS[found.stopped_by]}"]


@click.command(cls=GraphCommand)
@graph_input
@click.option("-k", type=positive, metavar="K", help="Look for at least K vertices; exit with 1 if none is found.")
@click.option("--count", type=positive, metavar="C", help="Look for C disjoint cliques.")
@click.option("--independent", is_flag=True, help="Find independent sets, not cliques.")
@click.option(
    "--method",
    metavar="NAME",
    default="auto",
    help="Run one published method alone: neighbors, amp or spectral.  [default: auto]",
)
@click.option(
    "-o", "--output", "path", type=options.SolutionPath(), help="Write them: .csv, .tsv, .json, or else DIMACS."
)
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(source: GraphSource, k: int | None, path: str | None, seed: int, as_json: bool, **settings: Any) -> int:
    """Find the largest clique, or all the planted ones.

    It gives every clique that is too large to be chance in a random graph of the same density, or else the largest
    that it finds. The cliques are disjoint. For cliques that cover the whole graph, use `planted solve --cliques`.
    """
    from planted.formats import write_solution
    from planted.graph.partitions import classes_of
    from planted.solving import find_cliques

    options.check_files(inputs=[source.path], outputs=[path], as_json=as_json)
    graph = source.read()
    outputs: Outputs[FoundSets] = Outputs(
        (path, lambda found, to: write_solution(found.labels, to, graph=graph, cliques=not found.independent))
    )
    with output.progress_bar() as progress, outputs.kept_current(path) as save:
        found = find_cliques(graph, k, rng=seed, progress=progress, on_improvement=save, **settings)
    sets = [[graph.names[v] for v in members.tolist()] for members in classes_of(found.labels)]
    fields = "independent beyond_chance reached maximum upper_bound stopped_by left_out"
    record = {"sets": sets} | {name: getattr(found, name) for name in fields.split()} | timeline(found)
    lines = _lines(found, sets, record["left_out"])
    outputs.deliver(found, lambda _: output.emit(record, lines, as_json=as_json, to_stderr=outputs.take_stdout))
    return int(not found.reached)
