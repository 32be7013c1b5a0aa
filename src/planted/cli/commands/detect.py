"""``planted detect``."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from planted.cli import options
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.numbers import probability
from planted.cli.output import emit, progress_bar
from planted.cli.results import for_each

if TYPE_CHECKING:
    from planted.detection import Detection, EdgeTest
    from planted.graph import Graph

_WIDEST_COUNT = 20


def _rows(result: "Detection") -> Iterator[tuple[str, str, str, float | None, float | None]]:
    """Each test's name, the value found, the value expected, z and the p-value."""
    for name, test in result.shapes.items():
        if result.fitted and name == "edge":
            yield name, "0, as p is fitted", "", None, None
        else:
            count = format(test.count, "," if isinstance(test.count, int) else "z,.1f")
            count = count if len(count) <= _WIDEST_COUNT else f"{test.count:.6e}"
            yield name, count, f"{test.expected:,.1f}" if test.expected else "0", test.z, test.p_value
    for name, extreme in result.eigenvalues.items():
        yield f"{name} eigenvalue", f"{extreme.value:,.1f}", f"{extreme.edge:,.1f}", extreme.z, extreme.p_value
    for name, bethe in result.bethe_hessian.items():
        yield f"{name} Bethe eigenvalue", f"{bethe.value:.5f}", f"{bethe.expected:.5f}", bethe.z, bethe.p_value


def _table(result: "Detection") -> Iterator[str]:
    if result.null == "degrees":
        heading = "random graphs with the same degrees. Each shape's copies are counted."
    else:
        heading = f"the random graph G({result.n}, {result.p:.6g}){', with p fitted to the density' * result.fitted}."
        heading += "\nCounts are signed, so that they average 0 there. z is the difference in standard deviations."
    if rows := list(_rows(result)):
        yield f"Compared with {heading}"
        yield f"{'test':<23}  {'found':>{_WIDEST_COUNT}}  {'expected':>15}  {'z':>12}  {'p-value':>8}"
    for name, found, expected, z, p_value in rows:
        scores = "" if z is None else f"{z:z12.2f}  {p_value:8.2g}"
        yield f"{name:<23}  {found:>{_WIDEST_COUNT}}  {expected:>15}  {scores}".rstrip()
    for reason in dict.fromkeys(result.left_out.values()):
        yield f"Not tested: {', '.join(name for name, why in result.left_out.items() if why == reason)} ({reason})"
    if result.tests > 1:
        yield f"Overall p-value, allowing for {result.tests} tests: {result.p_value:.2g} (estimated)"
    yield result.verdict
    if result.given_degrees is not None:
        yield "\nThe degrees alone rule out G(n, p). Is there more to the graph than its degrees?"
        yield from _table(result.given_degrees)


def _decision(result: "EdgeTest") -> Iterator[str]:
    from planted.graph.notes import counted

    yield f"Decision: q = {result.decision} ({counted(result.edges, 'edge')}; the threshold is {result.threshold:,.1f})"
    for q, rate in result.error_rates.items():
        yield f"If q = {q}: {result.expected_edges[q]:,.1f} edges expected, estimated error rate {rate:.2g}"
    yield f"Proved: neither error rate is above {result.error_bound:.2g}"
    estimate, low, high = (f"{q:.5g}" if q < math.inf else "infinity" for q in (result.q_estimate, *result.interval))
    yield f"Estimate of q: {estimate} ({result.confidence:.0%} interval {low} to {high})"
    if not result.plausible:
        yield "Neither candidate is in the interval: check -p and --cliques, and whether the model fits this graph."


def _decision_record(result: "EdgeTest") -> dict[str, Any]:
    """JSON has no infinity, so null stands for it."""
    estimate, *interval = (q if q < math.inf else None for q in (result.q_estimate, *result.interval))
    return asdict(result) | {"q_estimate": estimate, "interval": interval, "plausible": result.plausible}


@click.command(cls=GraphCommand)
@graph_input
@click.option(
    "-p",
    type=probability,
    metavar="P",
    help="The edge probability of the random graph.  [default: the graph's density; with --between, 1/2]",
)
@click.option(
    "--null",
    type=click.Choice(["auto", "gnp", "degrees"]),
    default="auto",
    help="What counts as random: G(n, p), or a random graph with the same degrees. By default the first, and then the "
    "second if the graph is sparse and its degrees rule out the first.",
)
@click.option(
    "--shape",
    "shapes",
    multiple=True,
    metavar="NAME",
    help="Test only this shape, however long it takes: edge, 2-path, triangle, 3-star, 3-path, 4-cycle, paw, diamond, "
    "K4, 5-cycle, K2,3 or 6-cycle. Repeat it for more.",
)
@click.option("--between", type=int, nargs=2, metavar="Q1 Q2", help="Only decide whether Q1 or Q2 classes are planted.")
@click.option("--cliques", is_flag=True, help="With --between: the classes are cliques, not colors.")
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(
    source: GraphSource,
    p: float | None,
    null: str,
    shapes: tuple[str, ...],
    between: tuple[int, int] | None,
    cliques: bool,
    seed: int,
    workers: int | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
    """Test whether a graph is random, and name what gives it away.

    Counts of small subgraphs ("shapes") and the extreme eigenvalues are compared with those of a random graph. z is
    the difference in standard deviations, and a small p-value means that chance is unlikely to explain it. In a sparse
    graph, the Bethe Hessian test also estimates the number of hidden classes.
    """
    from planted.detection import detect, edge_test

    if between and (shapes or null == "degrees"):
        raise click.UsageError("--between counts edges only, so it takes no --shape and no --null degrees")

    def run(graph: "Graph") -> tuple[bool, str]:
        if between:
            test = edge_test(graph, *between, cliques=cliques, p=0.5 if p is None else p)
            emit(_decision_record(test), _decision(test), as_json=as_json)
            return False, "finished"
        with progress_bar() as progress:
            result = detect(
                graph,
                p=p,
                shapes=shapes or None,
                null=null,
                rng=seed,
                workers=workers,
                time_limit=time_limit,
                progress=progress,
            )
        emit(asdict(result), _table(result), as_json=as_json)
        return False, result.stopped_by or "finished"

    return for_each(source.read_all(), run)
