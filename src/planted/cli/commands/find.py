"""``planted find``."""

from typing import TYPE_CHECKING, Any

import click

from planted.cli import options, output
from planted.cli.graphs import GraphSource, graph_input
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
        lines.append("checked; the largest found. Nothing shows that it was planted, or that it was not")
    if found.maximum or (found.upper_bound or len(found.labels)) < len(found.labels):
        lines.append("proved maximum" if found.maximum else f"proved: none is larger than {found.upper_bound}")
    lines.append(f"left out: {len(left_out):,} ({listing(left_out)})" if left_out else "left out: none")
    return [*lines, f"stopped by: {STOPS[found.stopped_by]}"]


@click.command()
@graph_input
@click.option("-k", type=click.IntRange(min=1), help="The least size wanted; exit 1 if it is not reached.")
@click.option("--count", type=click.IntRange(min=1), help="How many disjoint sets.  [default: all beyond chance]")
@click.option("--independent", is_flag=True, help="Find independent sets, not cliques.")
@click.option("--method", default="auto", show_default=True, help="auto, or a baseline: neighbors, amp or spectral.")
@click.option("-o", "--output", "path", type=options.SolutionPath(), help="Write the sets: DIMACS, .csv or .json.")
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(source: GraphSource, k: int | None, path: str | None, seed: int, as_json: bool, **settings: Any) -> int:
    """Find planted cliques that need not cover the graph."""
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
