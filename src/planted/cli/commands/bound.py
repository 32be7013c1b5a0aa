"""``planted bound``."""

from typing import TYPE_CHECKING, Any

import click

from planted.cli import graphs, options, output
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.lists import list_options, read_lists
from planted.cli.numbers import positive
from planted.cli.results import Outputs, for_each, timeline
from planted.cli.solutions import STOPS, prover

if TYPE_CHECKING:
    from planted.graph import Graph
    from planted.solving import LowerBound, UpperBound


def _describe(result: "LowerBound | UpperBound", goal: int | None) -> tuple[dict[str, Any], list[str]]:
    from planted.checker.certificates import QUANTITIES
    from planted.graph.notes import counted
    from planted.solving import UpperBound

    name = result.certificate["quantity"]
    quantity = QUANTITIES[name]
    bound = result.certificate[quantity.claim]
    record = {"quantity": name, quantity.claim: bound, "method": result.method, "stopped_by": result.stopped_by}
    rows = {quantity.claim.replace("_", " "): f"{bound} (proved: {quantity.statement(bound)})"}
    rows["method"] = prover(result.method, upper=quantity.upper)
    if result.stopped_by == "infeasible":
        rows["lower bound"] = "no number is enough (proved: no proper coloring keeps the lists)"
    if isinstance(result, UpperBound):
        record["lower_bound"] = len(result.positions)
        rows["largest seen"] = counted(len(result.positions), "vertex", "vertices")
    if "m" in result.details:
        rows["method"] += f", m = {result.details['m']}"
    if "f_estimate" in result.details:
        rows["method"] += f", value about {result.details['f_estimate']:.4g}"
    used, whole = len(result.certificate["proof"].get("vertices", [])), result.certificate["graph"]["vertices"]
    if 0 < used < whole and result.method != "clique" and "lists" not in result.certificate:
        rows["method"] += f", on {used:,} of the {whole:,} vertices"
    rows["stopped by"] = (
        "a solution that meets the bound" if result.stopped_by == "optimal" else STOPS[result.stopped_by]
    )
    if goal is not None:
        answer, symbol = "NO" if result.refuted else "MAYBE", "k" if quantity.upper else "q"
        record |= {symbol: goal, "refuted": result.refuted, "answer": answer}
        rows["answer"] = f"{answer}: {symbol} = {goal} is {'' if result.refuted else 'not '}ruled out"
    return record | result.details | timeline(result), [f"{label:<12} {value}" for label, value in rows.items()]


@click.command(cls=GraphCommand)
@graph_input
@click.option(
    "-q", "--colors", "q", type=positive, metavar="Q", help="Stop once Q colors are ruled out; else exit with 1."
)
@click.option("-k", type=positive, metavar="K", help="Stop once a clique of K vertices is ruled out; else exit with 1.")
@click.option("--largest", is_flag=True, help="Bound the size of the largest clique, as tightly as possible.")
@click.option("--independent", is_flag=True, help="With -k or --largest: an independent set, not a clique.")
@list_options
@graphs.file_encoding
@options.cliques
@click.option(
    "--method",
    metavar="NAME",
    default="auto",
    help="Run only one method: clique, trace, spectral, theta, weights, branch, sat, cones or price.  [default: auto]",
)
@click.option("-m", type=positive, metavar="M", help="For --method trace: half the degree of its polynomial.")
@click.option("-o", "--output", "path", type=options.OutputPath(), help="Write the certificate, as JSON.")
@options.seed
@options.workers
@options.time_limit
@options.as_json
def command(
    source: GraphSource,
    q: int | None,
    k: int | None,
    largest: bool,
    independent: bool,
    cliques: bool,
    path: str | None,
    lists: str | None,
    ignore_lists: bool,
    file_encoding: str | None,
    seed: int,
    as_json: bool,
    **settings: Any,
) -> int:
    """Prove a lower bound on colors, or an upper bound on cliques.

    By default it proves that the graph needs as many colors as it can show. -o saves the proof, called a certificate,
    which `planted verify` checks. A file with many graphs gives one result each.
    """
    from planted.refutation import write_certificate
    from planted.solving import clique_bound, lower_bound

    sets = k is not None or largest
    if sets and (q is not None or lists):
        raise click.UsageError(f"{'--lists' if lists else '-q'} is about colors, and cannot go with -k or --largest")
    if independent and (cliques or not sets):
        raise click.UsageError("--independent needs -k or --largest, and cannot go with --cliques")
    options.check_files(inputs=[source.path, lists], outputs=[path], as_json=as_json)
    outputs: Outputs[LowerBound | UpperBound] = Outputs(
        (path, lambda bound, to: write_certificate(bound.certificate, to))
    )

    def run(graph: "Graph") -> tuple[bool, str]:
        in_force = read_lists(source, graph, lists, ignore_lists, file_encoding)
        with output.progress_bar() as progress, outputs.kept_current(path) as save:
            shared: dict[str, Any] = settings | {"rng": seed, "progress": progress, "on_improvement": save}
            result = (
                clique_bound(graph, k, independent=independent, **shared)
                if sets
                else lower_bound(graph, q, cliques=cliques, lists=in_force, **shared)
            )
        shown = _describe(result, q or k)
        outputs.deliver(result, lambda _: output.emit(*shown, as_json=as_json, to_stderr=outputs.take_stdout))
        return result.stopped_by == "infeasible" if result.refuted is None else not result.refuted, result.stopped_by

    return for_each([source.read()] if path or lists else source.read_all(), run)
