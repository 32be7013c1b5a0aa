"""Checks of colorings, clique partitions and disjoint sets."""

from collections.abc import Sequence

import numpy as np

from planted.checker.verdict import Verdict
from planted.graph import Graph
from planted.graph.neighbors import starts_of
from planted.graph.partitions import grouped
from planted.runtime.jit import Array, kernel

_ONE = np.uint64(1)


@kernel
def _misfit_in_rows(rows: Array, bounds: Array, members: Array, cliques: bool, inside: Array, used: Array) -> int:
    """A vertex that breaks its class, or −1. Only the words that hold a member of the class are read."""
    required = ~np.uint64(0) if cliques else np.uint64(0)
    for label in range(bounds.size - 1):
        count = 0
        for v in members[bounds[label] : bounds[label + 1]]:
            if not inside[v >> 6]:
                used[count] = v >> 6
                count += 1
            inside[v >> 6] |= _ONE << np.uint64(v & 63)
        for v in members[bounds[label] : bounds[label + 1]]:
            wrong = np.uint64(0)
            inside[v >> 6] ^= _ONE << np.uint64(v & 63)
            for w in used[:count]:
                wrong |= (rows[v, w] ^ required) & inside[w]
            inside[v >> 6] ^= _ONE << np.uint64(v & 63)
            if wrong:
                return v
        for w in used[:count]:
            inside[w] = 0
    return -1


@kernel
def _misfit_in_lists(starts: Array, ends: Array, vertices: Array, labels: Array, required: Array) -> int:
    """One of `vertices` whose number of neighbors under its own label is not what that label requires, or −1."""
    for v in vertices:
        alike = 0
        for u in ends[starts[v] : starts[v + 1]]:
            alike += labels[np.uint32(u)] == labels[v]
        if alike != required[labels[v]]:
            return v
    return -1


def _misfit(graph: Graph, bounds: Array, members: Array, cliques: bool) -> int:
    if not graph.sparse:
        words = graph.rows.shape[1]
        return _misfit_in_rows(
            graph.rows, bounds, members, bool(cliques), np.zeros(words, np.uint64), np.empty(words, np.uint32)
        )
    sizes = np.diff(bounds, prepend=0)  # Label 0, with no members, is for the vertices in no class.
    labels = np.zeros(graph.n, np.uint8 if len(sizes) <= 256 else np.int32)  # Bytes are likelier to stay in the cache.
    labels[members] = np.repeat(np.arange(len(sizes), dtype=labels.dtype), sizes)
    vertices = np.arange(graph.n) if len(members) == graph.n else members  # In order, the lists are read faster.
    return _misfit_in_lists(*graph.neighbor_lists(), vertices, labels, (sizes - 1) * bool(cliques))


def _first_fault(graph: Graph, bounds: Array, members: Array, cliques: bool) -> str | None:
    """Name two vertices that break their class, if any do. The classes are disjoint, and are given as by `grouped`."""
    if (v := _misfit(graph, bounds, members, cliques)) < 0:
        return None
    label = np.searchsorted(bounds, (members == v).argmax(), side="right") - 1
    others = members[bounds[label] : bounds[label + 1]]
    others = others[others != v]
    u = int(others[np.isin(others, graph.neighbors(v), invert=cliques)].min())
    return (
        f"vertices {graph.names[v]} and {graph.names[u]} are in one class and are {'not ' if cliques else ''}adjacent"
    )


def check_sets(graph: Graph, sets: Sequence[Array], *, cliques: bool) -> Verdict:
    """Check that sets of positions are disjoint, and are all cliques or all independent."""
    everyone = np.concatenate([np.empty(0, np.int64), *sets])
    if everyone.size and not 0 <= everyone.min() <= everyone.max() < graph.n:
        return Verdict(False, "a set holds a vertex that the graph does not have")
    listed = np.zeros(graph.n, bool)
    listed[everyone] = True
    if np.count_nonzero(listed) < everyone.size:
        return Verdict(False, f"vertex {graph.names[int(np.bincount(everyone).argmax())]} is listed more than once")
    if fault := _first_fault(graph, starts_of(np.fromiter(map(len, sets), np.int64)), everyone, cliques):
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
    bounds, members = grouped(labels)
    if fault := _first_fault(graph, bounds, members, cliques):
        return Verdict(False, fault)
    classes = len(bounds) - 1
    plural = "" if classes == 1 else "s"
    if cliques:
        return Verdict(True, f"a partition into {classes} clique{plural}")
    return Verdict(True, f"a proper coloring with {classes} color{plural}")
