"""Checking someone's claim about a graph, in whatever form it comes."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from planted.checker import Verdict, check_certificate
from planted.checker.certificates import QUANTITIES, WITH_LISTS
from planted.checker.lists import Lists
from planted.checker.solutions import check_partition, check_sets
from planted.formats.listings import Listing, is_result, listing_of
from planted.formats.lists import lists_in_force, numbered_by
from planted.formats.matching import Misfit, StatedSolution, match
from planted.formats.solution_reading import is_certificate, read_claim
from planted.formats.source import FormatError
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.notes import counted, warn
from planted.graph.partitions import class_count, classes_of
from planted.runtime.budget import Budget, Progress


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How the claims are to be taken. See `verify`."""

    cliques: bool = False
    partial: bool = False
    count_from: int | None = None
    encoding: str = "utf-8-sig"
    lists: Lists | None = None


def _check_classes(graph: Graph, solution: StatedSolution, reading: Reading) -> Verdict:
    """Check the classes of a solution, then what its header says of them, and then their colors."""
    if reading.partial:
        verdict = check_sets(graph, classes_of(solution.labels), cliques=reading.cliques)
    else:
        verdict = check_partition(graph, solution.labels, cliques=reading.cliques)
    if not verdict:
        return verdict
    classes, size = class_count(solution.labels), int(np.count_nonzero(solution.labels >= 0))
    if solution.stated_size is not None and size < solution.stated_size:
        return Verdict(False, f"the solution claims {solution.stated_size:,} vertices and lists {size:,}")
    # Fewer colors than stated is better than the claim, and so are more disjoint sets.
    stated = classes if solution.stated_classes is None else solution.stated_classes
    if classes < stated if solution.partial else classes > stated:
        return Verdict(False, f"the solution claims {counted(stated, 'class', 'classes')} and has {classes:,}")
    if not classes and graph.n:
        return Verdict(False, "the solution lists no vertex")
    if reading.lists is None or reading.cliques or solution.partial:  # Cliques and bare sets have no colors.
        return verdict
    kept = reading.lists.check(*numbered_by(reading.lists.palette, solution))
    return Verdict(True, f"{verdict.reason}, within the lists") if kept else kept


def _hint(graph: Graph, listing: Listing, reading: Reading) -> str:
    """The option under which a refused solution would be valid, if there is one."""
    others = {}
    if not reading.cliques and graph.n > 2 and reading.lists is None:
        others[" (the classes are cliques: check them with --cliques)"] = replace(reading, cliques=True)
    for first in (0, 1) if listing.vertices is not None and not listing.own else ():
        hint = f" (it would be valid if its vertices counted from {first}: if they do, pass --count-from {first})"
        others[hint] = replace(reading, count_from=first)
    for hint, other in others.items():
        with suppress(Misfit, FormatError):
            if _check_classes(graph, match(graph.names, listing, other.count_from), other):
                return hint
    return ""


def _attained(solution: StatedSolution, cliques: bool) -> dict[str, int]:
    """The value that a valid solution reaches of each quantity that a certificate may bound."""
    sizes = np.bincount(solution.labels[solution.labels >= 0], minlength=1)
    values = {"clique_number" if cliques else "independence_number": int(sizes.max())}
    if sizes.sum() == len(solution.labels):
        values["clique_cover_number" if cliques else "chromatic_number"] = int(np.count_nonzero(sizes))
        if not (cliques or solution.partial):  # Its lists, if there are any, have been checked.
            values[WITH_LISTS] = values["chromatic_number"]
    return values


def _check_solution(graph: Graph, listing: Listing, reading: Reading) -> tuple[Verdict, dict[str, int]]:
    """The verdict on a solution and, if it is valid, what it attains."""
    terms = listing.terms
    reading = replace(reading, cliques=reading.cliques or terms.cliques, partial=reading.partial or terms.partial)
    try:
        solution = match(graph.names, listing, reading.count_from)
    except FormatError as error:
        raise FormatError(f"{error}{_hint(graph, listing, reading)}") from None
    except Misfit as fault:
        return Verdict(False, f"{fault}{_hint(graph, listing, reading)}"), {}
    warn(solution.notes)
    if verdict := _check_classes(graph, solution, reading):
        return verdict, _attained(solution, reading.cliques)
    return Verdict(False, verdict.reason + _hint(graph, listing, reading)), {}


def _parts(graph: Graph, claim: Any, encoding: str) -> list[Listing | Mapping[str, Any]]:
    """The solution or the certificate that a claim is. One of our results may hold both."""
    if isinstance(claim, str | os.PathLike):
        return [read_claim(claim, graph, encoding)]
    if is_certificate(claim):
        return [claim]
    if (certificate := getattr(claim, "certificate", None)) is None:
        return [listing_of(claim)]
    return [listing_of(claim), certificate] if is_result(claim) else [certificate]


def check_claims(graph: Graph, claims: Sequence[Any], reading: Reading, budget: Budget) -> Verdict:
    """`verify`, under a budget that the caller can ask what stopped it. The quick checks of solutions come first."""
    parts = []
    for claim in claims:
        named = f"{os.fspath(claim)}: " if len(claims) > 1 and isinstance(claim, str | os.PathLike) else ""
        parts += [(named, part) for part in _parts(graph, claim, reading.encoding)]
    reasons, undecided = [], None
    attained, proved = set[tuple[str, int]](), set[tuple[str, int]]()
    for named, part in sorted(parts, key=lambda entry: not isinstance(entry[1], Listing)):
        if isinstance(part, Listing):
            verdict, values = _check_solution(graph, part, reading)
            attained.update(values.items())
        else:
            with budget.interruptible():
                verdict = check_certificate(graph, part, budget, reading.lists)
            if verdict:
                proved.add((part["quantity"], part[QUANTITIES[part["quantity"]].claim]))
        if not verdict and verdict.decided:
            return Verdict(False, named + verdict.reason)
        if not verdict and undecided is None:
            undecided = replace(verdict, reason=named + verdict.reason)
        reasons.append(verdict.reason)
    if undecided is not None:
        return undecided
    return Verdict(True, "; ".join(reasons), optimal=not attained.isdisjoint(proved))


def verify(
    graph: GraphLike,
    claim: Any,
    *others: Any,
    lists: Any = None,
    cliques: bool = False,
    partial: bool = False,
    count_from: int | None = None,
    encoding: str = "utf-8-sig",
    workers: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Verdict:
    """Check a coloring, a partition into cliques, disjoint sets or a certificate, trusting nothing in it.

    A solution takes time linear in the graph. A certificate takes up to n³, or a search if its proof is one.

    Parameters
    ----------
    graph : GraphLike
    claim : path, labels, dict, set, list of sets, certificate or result
        A file (DIMACS, a table or JSON); a label for each vertex in order; a vertex-to-color dict; a list of sets of
        vertices; a single set; a certificate; or a result of this package, of which both the solution and the
        certificate are checked.
    *others
        More claims of any of those kinds, such as the certificate that goes with a solution.
    lists : dict or path, optional
        The colors that vertices may take, as in `planted.recover`. By default the graph's own; ``{}`` ignores those.
    cliques : bool, optional
        The classes are cliques, and not independent sets. Not needed where the claim says so itself.
    partial : bool, optional
        The classes need not cover the graph. Not needed for a single set, or where the claim says so itself.
    count_from : {0, 1}, optional
        Take vertices as numbered in order from this number, whatever their names.
    encoding : str, optional
        The encoding of the files.
    workers, time_limit, progress : optional
        For the check of a certificate. One that is cut short is neither valid nor `decided`.

    Returns
    -------
    Verdict
        True only if every claim holds. Its `reason` says what was established, or names the first fault. It is
        `optimal` if a solution meets the bound of a certificate.

    Raises
    ------
    ValueError
        If a claim cannot be read at all.

    Examples
    --------
    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> verify(path, {0: "red", 1: "blue", 2: "red"})
    Verdict(valid=True, reason='a proper coloring with 2 colors')
    >>> verify(path, [{0, 1}, {2}]).valid, verify(path, [{0, 1}, {2}], cliques=True).valid
    (False, True)
    """
    graph = as_graph(graph)
    in_force = lists_in_force(graph, lists, encoding=encoding)
    reading = Reading(cliques=cliques, partial=partial, count_from=count_from, encoding=encoding, lists=in_force)
    budget = Budget(time_limit=time_limit, workers=workers, progress=progress)
    return check_claims(graph, [claim, *others], reading, budget)
