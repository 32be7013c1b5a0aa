"""How a `Solution` is shown."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from planted.cli.results import timeline

if TYPE_CHECKING:
    from planted.solving import Partition, Solution

STOPS = {
    "goal": "the goal was reached",
    "optimal": "the bounds met",
    "planted": "the classes are beyond chance",
    "refuted": "the goal was proved impossible",
    "effort": "the default effort was spent (--time-limit gives it longer)",
    "finished": "the method ran to its end",
    "time_limit": "the time limit",
    "interrupt": "Ctrl-C, or a signal to end",
}


def listing(names: Sequence[Hashable], limit: int = 12) -> str:
    """The first few of some vertex names."""
    return " ".join(map(str, names[:limit])) + " ..." * (len(names) > limit)


def as_record(solution: "Solution") -> dict[str, Any]:
    """The fields of ``--json``."""
    fields = "colors lower_bound optimal cliques bound_method found_by planted stopped_by overlap movable"
    record = {name: getattr(solution, name) for name in fields.split()} | timeline(solution)
    record["labels"] = solution.labels.tolist()
    return record if isinstance(solution.names, range) else record | {"names": list(solution.names)}


def class_lines(solution: "Solution | Partition") -> Iterator[str]:
    """Each class, under the label that ``--json`` gives it."""
    from planted.graph.partitions import classes_of

    for label, members in enumerate(classes_of(solution.labels)):
        yield f"class {label}: " + " ".join(str(solution.names[v]) for v in members.tolist())


def as_lines(solution: "Solution") -> list[str]:
    """The summary for people."""
    noun = "cliques" if solution.cliques else "colors"
    rows = {
        noun: f"{solution.colors}, checked" + (": optimal" if solution.optimal else ""),
        "lower bound": f"{solution.lower_bound}, proved by {solution.bound_method}",
        "found by": solution.found_by,
    }
    if solution.planted:
        rows["planted"] = "probably: a random graph of this density has no such classes"
    if solution.movable and (solution.planted or solution.overlap is not None):  # Else no class is the true one.
        rows["movable"] = f"{len(solution.movable):,} ({listing(solution.movable)}): each also fits another class"
    if solution.overlap is not None:
        rows["overlap"] = f"{solution.overlap:.4f} with the truth"
    rows["stopped by"] = STOPS[solution.stopped_by]
    return [f"{name:<12} {text}" for name, text in rows.items()]
