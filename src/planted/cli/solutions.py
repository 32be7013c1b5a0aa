"""How a `Solution` is shown."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from planted.cli.results import timeline

if TYPE_CHECKING:
    from planted.solving import NoSolution, Partition, Solution

STOPS = {
    "goal": "reaching the goal",
    "optimal": "a proof that nothing better exists",
    "planted": "finding more structure than chance can explain",
    "refuted": "a proof that the goal is impossible",
    "infeasible": "a proof that the lists cannot all be kept",
    "effort": "the default limit on work (for a longer run, give --time-limit SECONDS)",
    "finished": "the end of the method",
    "converged": "the end of the method",
    "stalled": "a lack of progress (for a longer run, give --time-limit SECONDS)",
    "time_limit": "the time limit",
    "interrupt": "Ctrl-C, or a signal to end",
}

PLANTED = "probably: a random graph of this density has no such classes"

_PROVERS = {
    "branch": "exhaustive search",
    "cones": "a generalized Mycielski graph",
    "price": "branch and price",
    "sat": "a SAT solver",
    "spectral": "an eigenvalue",
    "theta": "the Lovász number",
    "trace": "the polynomial of Theorem 2.16",
    "weights": "fractional coloring",
}
_UPPER_PROVERS = _PROVERS | {"trace": "the polynomial of Remark 2.15", "weights": "exhaustive search"}


def prover(method: str, *, upper: bool = False) -> str:
    """The method behind a bound: its name for ``--method``, and what the field calls it."""
    known_as = (_UPPER_PROVERS if upper else _PROVERS).get(method)
    return f"{method} ({known_as})" if known_as else method


def listing(names: Sequence[Hashable], limit: int = 12) -> str:
    """The first few of some vertex names."""
    return " ".join(map(str, names[:limit])) + " ..." * (len(names) > limit)


def overlap_text(overlap: float) -> str:
    """How well some classes agree with the true ones."""
    return f"{overlap:.4f} of the vertices are in their true class"


def as_record(solution: "Solution") -> dict[str, Any]:
    """The fields of ``--json``."""
    fields = "colors lower_bound optimal cliques bound_method found_by planted stopped_by overlap movable"
    record = {name: getattr(solution, name) for name in fields.split()} | timeline(solution)
    record["labels"] = solution.labels.tolist() if solution.feasible else None
    sizes = solution.sizes
    record |= {"smallest_class": min(sizes, default=None), "largest_class": max(sizes, default=None)}
    if solution.palette is not None:
        record |= {"feasible": solution.feasible, "palette": list(solution.palette)}
        record["obstacle"] = getattr(solution, "obstacle", ())
    return record if isinstance(solution.names, range) else record | {"names": list(solution.names)}


def class_lines(solution: "Solution | Partition") -> Iterator[str]:
    """Each class, under the label that ``--json`` gives it."""
    from planted.graph.partitions import classes_of
    from planted.solving import Solution

    if not isinstance(solution, Solution) or solution.palette is None:
        classes = classes_of(solution.labels)
    else:
        classes, place = classes_of(solution.class_numbers), {color: at for at, color in enumerate(solution.palette)}
        classes.sort(key=lambda members: place.get(solution.labels[members[0]], len(place)))
    for members in classes:
        yield f"class {solution.labels[members[0]]}: " + " ".join(str(solution.names[v]) for v in members.tolist())


def _failure_rows(solution: "NoSolution") -> dict[str, str]:
    if solution.feasible is None:
        return {"colors": "no coloring that keeps the lists was found, and none is ruled out"}
    return {
        "colors": f"no coloring keeps the lists, proved by {prover(solution.bound_method)}",
        "obstacle": f"the lists of these vertices: {listing(solution.obstacle)}",
    }


def _lists_row(solution: "Solution", palette: Sequence[Hashable]) -> str:
    listed = len(set(solution.labels.tolist()).intersection(palette))
    others = f", and {solution.colors - listed} that no list names" if solution.colors > listed else ""
    return f"kept, with {listed} of their {len(palette)} colors{others}"


def _coloring_rows(solution: "Solution", balance: bool) -> dict[str, str]:
    from planted.graph.notes import counted

    noun = "cliques" if solution.cliques else "colors"
    rows = {
        noun: f"{solution.colors}, checked" + (": optimal" if solution.optimal else "; fewer may suffice"),
        "lower bound": f"{solution.lower_bound}, proved by {prover(solution.bound_method)}",
        "found by": solution.found_by,
    }
    if solution.palette is not None:
        rows["lists"] = _lists_row(solution, solution.palette)
    if balance and (sizes := solution.sizes):
        rows["class sizes"] = f"smallest {min(sizes):,}, largest {max(sizes):,}"
    if solution.planted:
        rows["planted"] = PLANTED
    if solution.movable and (solution.planted or solution.overlap is not None):  # Else no class is the true one.
        movable = counted(len(solution.movable), "vertex", "vertices")
        rows["movable"] = f"{movable} would also fit another class: {listing(solution.movable)}"
    if solution.overlap is not None:
        rows["overlap"] = overlap_text(solution.overlap)
    return rows


def as_lines(solution: "Solution", balance: bool = False) -> list[str]:
    """The summary for people. With `balance`, it has the sizes of the classes."""
    from planted.solving import NoSolution

    rows = _failure_rows(solution) if isinstance(solution, NoSolution) else _coloring_rows(solution, balance)
    rows["stopped by"] = STOPS[solution.stopped_by]
    return [f"{name:<12} {text}" for name, text in rows.items()]
