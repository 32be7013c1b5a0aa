"""``planted partition``."""

from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from planted.cli import graphs, options, output
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.numbers import positive
from planted.cli.results import Outputs, for_each, timeline
from planted.cli.solutions import PLANTED, STOPS, class_lines, overlap_text, prover

if TYPE_CHECKING:
    from planted.graph import Graph
    from planted.solving import Partition

_PAIRS_IN_TEXT, _PAIRS_IN_JSON = 50, 1_000_000


def _record(found: "Partition") -> dict[str, Any]:
    fields = "conflicts lower_bound optimal cliques bound_method found_by planted stopped_by overlap"
    record = {name: getattr(found, name) for name in fields.split()} | timeline(found)
    record |= {"labels": found.labels.tolist(), "conflicting_pairs": found.conflicting_pairs(_PAIRS_IN_JSON)}
    return record if isinstance(found.names, range) else record | {"names": list(found.names)}


def _lines(found: "Partition") -> list[str]:
    from planted.graph.partitions import classes_of

    lines = [f"conflict: {u} {v}" for u, v in found.conflicting_pairs(_PAIRS_IN_TEXT)]
    if found.conflicts > _PAIRS_IN_TEXT:
        lines.append(f"and {found.conflicts - _PAIRS_IN_TEXT:,} more (--json lists up to {_PAIRS_IN_JSON:,})")
    sizes = [len(members) for members in classes_of(found.labels)] or [0]
    inside = f"{'non-edge' if found.cliques else 'edge'}{'s' * (found.conflicts != 1)} inside the classes"
    spread = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
    quality = ": optimal" if found.optimal else "; fewer may be possible"
    rows = {
        "classes": f"{len(sizes) if found.graph.n else 0:,}, of size {spread}",
        "conflicts": f"{found.conflicts:,} {inside}, checked{quality}",
    }
    if found.lower_bound:
        rows["lower bound"] = f"{found.lower_bound:,}, proved by {prover(found.bound_method)}"
    rows["found by"] = found.found_by
    if found.planted:
        rows["planted"] = PLANTED
    if found.overlap is not None:
        rows["overlap"] = overlap_text(found.overlap)
    rows["stopped by"] = STOPS[found.stopped_by]
    return lines + [f"{name:<12} {text}" for name, text in rows.items()]


@click.command(cls=GraphCommand)
@graph_input
@click.option("-q", "--colors", "q", type=positive, metavar="Q", required=True, help="The number of classes.")
@click.option("--cliques", is_flag=True, help="Find communities: a conflict is then a missing edge inside a class.")
@click.option(
    "-o", "--output", "path", type=options.SolutionPath(), help="Write the classes: .csv, .tsv, .json, or else DIMACS."
)
@click.option("--start", type=click.Path(readable=False), metavar="FILE", help="Continue from these classes.")
@click.option("--truth", type=click.Path(readable=False), metavar="FILE", help="Compare the result with these classes.")
@graphs.count_from
@graphs.file_encoding
@options.plot
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(
    source: GraphSource,
    q: int,
    path: str | None,
    plot: str | None,
    count_from: int | None,
    file_encoding: str | None,
    seed: int,
    as_json: bool,
    **settings: Any,
) -> int:
    """Split a graph into Q classes with the fewest conflicts.

    A conflict is an edge inside a class. Use this when there are too few colors for a proper coloring, or when the
    graph is noisy, so that its true classes hold a few edges. A long run rewrites -o as it improves. A file with many
    graphs gives one result each.
    """
    from planted.formats import write_solution
    from planted.pictures import picture_format, save_before_and_after
    from planted.solving import partition

    # The start may be the output too: it is read first, and the result is never worse.
    options.check_files(inputs=[source.path, settings["truth"]], outputs=[path, plot], as_json=as_json)
    options.check_files(inputs=[settings["start"]], outputs=[plot], as_json=False)
    if plot:
        picture_format(plot)

    def run(graph: "Graph") -> tuple[bool, str]:
        for name in ("start", "truth"):
            if settings[name]:
                settings[name] = source.read_solution(settings[name], graph, count_from, file_encoding)
        outputs: Outputs[Partition] = Outputs(
            (path, lambda found, to: write_solution(found.labels, to, graph=graph, cliques=found.cliques)),
            (plot, lambda found, to: save_before_and_after(graph, found.labels, to)),
        )
        with output.progress_bar() as progress, outputs.kept_current(path) as save:
            found = partition(graph, q, rng=seed, progress=progress, on_improvement=save, **settings)

        def show(written: set[str]) -> None:
            lines = [] if as_json else chain([] if path in written else class_lines(found), _lines(found))
            output.emit(_record(found) if as_json else {}, lines, as_json=as_json, to_stderr=outputs.take_stdout)

        outputs.deliver(found, show)
        return False, found.stopped_by

    single = path or plot or settings["start"] or settings["truth"]
    return for_each([source.read()] if single else source.read_all(), run)
