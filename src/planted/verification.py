"""Checking someone's claim about a graph, in whatever form it comes."""

import os
from typing import Any

import numpy as np

from planted.checker import Verdict, check_certificate
from planted.checker.solutions import check_partition, check_sets
from planted.formats.listings import Misfit, is_result, listing_of
from planted.formats.matching import StatedSolution, match
from planted.formats.solution_reading import is_certificate, read_claim
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.notes import counted, warn
from planted.graph.partitions import classes_of
from planted.runtime.budget import Budget, Progress


def _check_classes(graph: Graph, solution: StatedSolution, cliques: bool, partial: bool) -> Verdict:
    """Check the classes of a solution, and then what its header says of them."""
    classes, size = classes_of(solution.labels), int(np.count_nonzero(solution.labels >= 0))
    if partial:
        verdict = check_sets(graph, classes, cliques=cliques)
    else:
        verdict = check_partition(graph, solution.labels, cliques=cliques)
    if not verdict:
        return verdict
    if solution.stated_size is not None and size < solution.stated_size:
        return Verdict(False, f"the solution claims {solution.stated_size:,} vertices and lists {size:,}")
    # Fewer colors than stated is better than the claim, and so are more disjoint sets.
    stated = len(classes) if solution.stated_classes is None else solution.stated_classes
    if len(classes) < stated if solution.partial else len(classes) > stated:
        return Verdict(False, f"the solution claims {counted(stated, 'class', 'classes')} and has {len(classes):,}")
    if not classes and graph.n:
        return Verdict(False, "the solution lists no vertex")
    return verdict


def _check_solution(graph: Graph, solution: StatedSolution, cliques: bool, partial: bool) -> Verdict:
    warn(solution.notes)
    cliques, partial = cliques or solution.cliques, partial or solution.partial
    verdict = _check_classes(graph, solution, cliques, partial)
    if not verdict and not cliques and graph.n > 2 and _check_classes(graph, solution, True, partial):
        return Verdict(False, f"{verdict.reason} (the classes are cliques: check them with --cliques)")
    return verdict


def _parts(claim: Any) -> list[Any]:
    """The claims in one of our results: a solution, a certificate, or both. Anything else is one claim."""
    certificate = getattr(claim, "certificate", None)
    return [claim] * (certificate is None or is_result(claim)) + [certificate] * (certificate is not None)


def verify(
    graph: GraphLike,
    claim: Any,
    *,
    cliques: bool = False,
    partial: bool = False,
    count_from: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Verdict:
    """Check a coloring, a partition into cliques, disjoint sets or a certificate, trusting nothing in it.

    A solution takes O(n²/64) time. A certificate takes up to n³, or an exhaustive search if its proof is one.

    Parameters
    ----------
    graph : GraphLike
    claim : path, labels, dict, set, list of sets, certificate or result
        A file (DIMACS, a table or JSON); a label for each vertex in order; a vertex-to-color dict; a list of sets of
        vertices; a single set; a certificate; or a result of this package, of which both the solution and the
        certificate are checked.
    cliques : bool, optional
        The classes are cliques, and not independent sets. Not needed where the claim says so itself.
    partial : bool, optional
        The classes need not cover the graph. Not needed for a single set, or where the claim says so itself.
    count_from : {0, 1}, optional
        Take vertices as numbered in order from this number, whatever their names.
    workers, time_limit, progress : optional
        For the check of a certificate. One that is cut short is not valid.

    Returns
    -------
    Verdict
        True only if the whole claim holds. Its `reason` says what was established, or names the first fault.

    Raises
    ------
    ValueError
        If the claim cannot be read at all.

    Examples
    --------
    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> verify(path, {0: "red", 1: "blue", 2: "red"})
    Verdict(valid=True, reason='a proper coloring with 2 colors')
    >>> verify(path, [{0, 1}, {2}]).valid, verify(path, [{0, 1}, {2}], cliques=True).valid
    (False, True)
    """
    graph, budget = as_graph(graph), Budget(time_limit=time_limit, workers=workers, progress=progress)
    reasons = []
    for part in [read_claim(claim, graph, count_from)] if isinstance(claim, str | os.PathLike) else _parts(claim):
        try:
            if is_certificate(part):
                with budget.interruptible():
                    verdict = check_certificate(graph, part, budget)
            elif isinstance(part, Misfit):
                raise part
            else:
                from_file = isinstance(claim, str | os.PathLike)
                solution = part if from_file else match(graph.names, listing_of(part), count_from)
                verdict = _check_solution(graph, solution, cliques, partial)
        except Misfit as fault:
            verdict = Verdict(False, str(fault))
        if not verdict:
            return verdict
        reasons.append(verdict.reason)
    return Verdict(True, "; ".join(reasons))
