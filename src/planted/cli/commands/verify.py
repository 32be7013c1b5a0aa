"""``planted verify``."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from planted.cli import graphs, options
from planted.cli.graphs import GraphCommand, GraphSource, graph_input
from planted.cli.lists import list_options, read_lists
from planted.cli.numbers import seconds
from planted.cli.output import emit, progress_bar

if TYPE_CHECKING:
    from planted.checker import Verdict

_UNDECIDED, _INTERRUPTED = 3, 130


def _check(
    source: GraphSource, files: tuple[str, ...], file_encoding: str | None, limits: dict[str, Any], **settings: Any
) -> tuple["Verdict", bool]:
    """The verdict, and whether Ctrl-C cut the check short."""
    from planted.formats.lists import lists_in_force
    from planted.runtime.budget import Budget
    from planted.verification import Reading, check_claims

    graph = source.read()
    lists = read_lists(source, graph, settings["lists"], settings.pop("ignore_lists"), file_encoding)
    settings["lists"] = lists_in_force(graph, lists)
    with progress_bar() as progress, source.solution_encoding(file_encoding) as encoding:
        budget = Budget(progress=progress, **limits)
        verdict = check_claims(graph, files, Reading(encoding=encoding, **settings), budget)
        return verdict, budget.stopped_by == "interrupt"


@click.command("verify", cls=GraphCommand)
@graph_input
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@list_options
@click.option("--cliques", is_flag=True, help="The classes are cliques, not colors.")
@click.option("--partial", is_flag=True, help="Some vertices may be in no class.")
@graphs.count_from
@graphs.file_encoding
@options.workers
@click.option("--time-limit", type=seconds, metavar="SECONDS", help="Give up on a certificate after this long.")
@options.as_json
def command(
    source: GraphSource,
    files: tuple[str, ...],
    workers: int | None,
    time_limit: float | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Check colorings, cliques, and proofs of bounds.

    Each FILE is a solution or a certificate. A solution is a coloring, a partition into cliques, or some disjoint
    cliques or independent sets, as DIMACS, CSV or JSON from any solver. A certificate is the proof of a bound, from
    `planted solve` or `planted bound`. Give both to confirm that a solution is optimal.

    Exit status: 0 valid; 1 not valid; 3 undecided, for lack of time or memory; 130 interrupted.
    """
    from planted.checker import Verdict

    if [source.path, settings["lists"], *files].count("-") > 1:
        raise click.UsageError("only one of GRAPH and FILE can be standard input")
    try:
        verdict, interrupted = _check(source, files, limits={"workers": workers, "time_limit": time_limit}, **settings)
    except (KeyboardInterrupt, MemoryError) as stop:
        interrupted = isinstance(stop, KeyboardInterrupt)
        cause = "was interrupted" if interrupted else f"could not be made ({str(stop) or 'out of memory'})"
        verdict = Verdict(False, f"the check {cause}, so nothing is confirmed or disproved", decided=False)
    word = "valid" if verdict else "not valid" if verdict.decided else "undecided"
    emit(asdict(verdict), [f"{word}{', optimal' * verdict.optimal}: {verdict.reason}"], as_json=as_json)
    if verdict.decided:
        return int(not verdict)
    return _INTERRUPTED if interrupted else _UNDECIDED
