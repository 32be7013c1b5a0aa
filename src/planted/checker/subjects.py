"""The part of a certificate that says which graph it is about, and in which order of its vertices.

Every claim holds for a graph whatever that order. So any order that gives the right hash will do, and names are only
a way to find one.
"""

import hashlib
from collections.abc import Hashable, Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from planted.checker.fields import Fields
from planted.checker.lists import Lists
from planted.graph import Graph, bits, neighbors
from planted.graph.limits import MAX_VERTICES
from planted.graph.subsets import ChosenNames
from planted.runtime.jit import Array

_PAIRS_PER_EDGE = 64  # Part of the format: a sparser graph is hashed by its lists.
_BYTES_AT_ONCE = 1 << 23


def _hashed_pieces(graph: Graph, version: int) -> Iterator[Array]:
    n = graph.n
    if version > 1 and _PAIRS_PER_EDGE * graph.edge_count < n * (n - 1) // 2:
        for numbers in (graph.degrees(), graph.neighbor_lists().ends):
            for start in range(0, len(numbers), step := _BYTES_AT_ONCE // 4):
                yield numbers[start : start + step].astype("<i4", copy=False)
        return
    for start in range(0, n, step := max(1, _BYTES_AT_ONCE // (8 * bits.word_count(n)))):
        stop = min(n, start + step)
        rows = neighbors.some_rows(graph.neighbor_lists(), start, stop) if graph.sparse else graph.rows[start:stop]
        yield np.ascontiguousarray(rows.view(np.uint8)[:, : -(-n // 8)])


def fingerprint(graph: Graph, version: int = 2, fields: Fields | None = None) -> str:
    """The hash that docs/certificates.md defines. Version 2 takes O(n + edges). It stops when `fields` must."""
    digest = hashlib.sha256()
    for done, piece in enumerate(_hashed_pieces(graph, version)):
        if fields is not None and done > 1:
            fields.heed_budget()
        digest.update(piece.data)
    return digest.hexdigest()


def _numeric_order(names: Sequence[Hashable]) -> Array | None:
    """The positions in rising order of name, if every name is an integer."""
    if isinstance(names, range):
        return np.arange(len(names))[:: 1 if names.step > 0 else -1]
    if not (isinstance(names[0], Integral) and all(issubclass(kind, Integral) for kind in set(map(type, names)))):
        return None
    return np.argsort(np.array(list(names)), kind="stable")


def _changes_nothing(order: Array) -> bool:
    return bool((order[1:] > order[:-1]).all())


def describe(graph: Graph) -> dict[str, Any]:
    """The "graph" field of a certificate. It has the names unless they are integers in rising order."""
    if "sha256" not in graph.derived:  # Kept for writing certificates. A check always hashes afresh.
        graph.derived["sha256"] = fingerprint(graph)
    subject = {"vertices": graph.n, "sha256": graph.derived["sha256"]}
    if graph.n and ((order := _numeric_order(graph.names)) is None or not _changes_nothing(order)):
        subject["names"] = list(map(str, graph.names))
    return subject


def _stated_order(graph: Graph, subject: Fields) -> Array | None:
    """The position in `graph` of each vertex of the certificate, if the names tell."""
    if "names" not in subject:
        return _numeric_order(graph.names) if graph.n else None
    names = subject.texts("names", graph.n)
    unused = dict(zip(map(str, graph.names), range(graph.n), strict=True))
    order = np.fromiter((unused.pop(name, -1) for name in names), np.int64, graph.n)
    return None if (order < 0).any() else order


def _stated_graphs(graph: Graph, subject: Fields, version: int) -> Iterator[tuple[Graph, Array | None]]:
    """`graph` in each order of its vertices that is tried and gives the hash; and that order, unless it is its own."""
    most = MAX_VERTICES if version > 1 else bits.MAX_VERTICES
    if (n := subject.integer("vertices", 0, most)) != graph.n:
        raise ValueError(f"the certificate is for another graph, with {n:,} vertices and not {graph.n:,}")
    digest = subject.text("sha256")
    if same := fingerprint(graph, version, subject) == digest:
        yield graph, None
    if (order := _stated_order(graph, subject)) is not None and not _changes_nothing(order):
        reordered = graph.subgraph(order, subject.budget).renamed(ChosenNames(graph.names, order))
        if fingerprint(reordered, version, subject) == digest:
            yield reordered, order
            return
    if not same:
        raise ValueError("the certificate is for another graph, or for another order of its vertices")


def in_stated_order(graph: Graph, subject: Fields, version: int) -> Graph:
    """`graph` with its vertices in the order that the "graph" field was made for; ValueError if it is another graph."""
    return next(_stated_graphs(graph, subject, version))[0]


def lists_in_stated_order(lists: Lists, subject: Fields, version: int, digest: str) -> Lists:
    """The same for a graph with `lists`, whose hash must be `digest`. A symmetric graph may fit in both orders."""
    for graph, order in _stated_graphs(lists.graph, subject, version):
        if (stated := lists if order is None else lists.reordered(graph, order)).fingerprint == digest:
            return stated
    raise ValueError("the certificate is for other lists of colors")
