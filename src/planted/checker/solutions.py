"""Checks of colorings, clique partitions and disjoint sets."""

from collections.abc import Sequence

import numpy as np

from planted.checker.verdict import Verdict
from planted.graph import Graph, bits
from planted.graph.partitions import classes_of
from planted.runtime.jit import Array

_ROWS_AT_ONCE = 1024


def _first_fault(graph: Graph, members: Array, cliques: bool) -> str | None:
    """Name two of `members` that break their class, if any do."""
    inside = bits.as_row(members, graph.n)
    for start in range(0, len(members), _ROWS_AT_ONCE):
        block = members[start : start + _ROWS_AT_ONCE]
        wrong = graph.rows[block] & inside
        if cliques:
            wrong ^= inside
            bits.flip(wrong, np.arange(len(block)), block)
        if wrong.any():
            row = int(wrong.any(axis=1).argmax())
            u, v = graph.names[block[row]], graph.names[int(bits.unpack(wrong[row], graph.n).argmax())]
            return f"vertices {u} and {v} are in one class and are {'not ' if cliques else ''}adjacent"
    return None


def check_sets(graph: Graph, sets: Sequence[Array], *, cliques: bool) -> Verdict:
    """Check that sets of positions are disjoint, and are all cliques or all independent."""
    everyone = np.concatenate([np.empty(0, np.int64), *sets])
    if everyone.size and not 0 <= everyone.min() <= everyone.max() < graph.n:
        return Verdict(False, "a set holds a vertex that the graph does not have")
    if (uses := np.bincount(everyone, minlength=1)).max() > 1:
        return Verdict(False, f"vertex {graph.names[int(uses.argmax())]} is listed more than once")
    for members in sets:
        if len(members) > 1 and (fault := _first_fault(graph, members, cliques)):
            return Verdict(False, fault)
    kind = "clique" if cliques else "independent set"
    if len(sets) == 1:
        return Verdict(True, f"{'a' if cliques else 'an'} {kind} of size {everyone.size}")
    return Verdict(True, f"{len(sets)} disjoint {kind}s on {everyone.size} of the {graph.n} vertices")


def check_partition(graph: Graph, labels: Array, *, cliques: bool = False) -> Verdict:
    """Check that `labels` is a proper coloring of every vertex or, with `cliques`, a partition into cliques."""
    if labels.shape != (graph.n,):
        return Verdict(False, f"the solution has {labels.size} labels and the graph has {graph.n} vertices")
    if (labels < 0).any():
        return Verdict(False, f"vertex {graph.names[int(labels.argmin())]} is in no class")
    classes = classes_of(labels)
    if not (verdict := check_sets(graph, classes, cliques=cliques)):
        return verdict
    plural = "" if len(classes) == 1 else "s"
    if cliques:
        return Verdict(True, f"a partition into {len(classes)} clique{plural}")
    return Verdict(True, f"a proper coloring with {len(classes)} color{plural}")
