"""What a solution says, whatever form it came in, and how that is matched to the vertices of a graph."""

import math
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, TypeGuard

import numpy as np

from planted.checker.solutions import check_sets
from planted.formats import names
from planted.formats.source import shown
from planted.graph import Graph, bits
from planted.graph.notes import counted
from planted.graph.partitions import class_count
from planted.runtime.jit import Array

SOLUTION_FORMAT, SOLUTION_VERSION = "planted-solution", 1
"""What marks our own JSON solutions."""

_PARTITION_KEYS = ("labels", "coloring", "colouring", "colors", "classes", "partition", "assignment", "solution")
_BY_CHANCE = 1e-3


class Misfit(ValueError):
    """A solution can be read, and is no assignment of classes to this graph's vertices."""


class UnknownVertex(Misfit):
    """A solution names a vertex that the graph does not have."""

    def __init__(self, vertex: object, line: int | None) -> None:
        super().__init__(f"the graph has no vertex {shown(str(vertex))}")
        self.line = line


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What a solution says about its classes, besides their members."""

    partial: bool = False
    cliques: bool = False
    stated_classes: int | None = None
    stated_size: int | None = None


@dataclass(frozen=True, eq=False)
class StatedSolution(Terms):
    """Classes of vertices as someone states them. Nothing about them has been checked: that is for `verify`.

    Attributes
    ----------
    labels : numpy.ndarray
        The class of each vertex, from 0, or −1 for none.
    partial : bool
        Whether these are disjoint sets that need not cover the graph, and not a partition.
    cliques : bool
        Whether the solution itself says that its classes are cliques.
    stated_classes, stated_size : int or None
        The number of classes, or the size of the one set, that a header claims.
    notes : tuple of str
        What was assumed in reading it.
    """

    labels: Array
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        classes = counted(class_count(self.labels), "class", "classes")
        return f"StatedSolution({classes} on {np.count_nonzero(self.labels >= 0):,} of {len(self.labels):,} vertices)"


@dataclass(frozen=True)
class Listing:
    """A solution before it is matched to a graph: a color for each of `vertices`, or if None for each in order."""

    vertices: Sequence[Any] | None
    colors: Sequence[Any]
    terms: Terms = Terms()
    lines: Sequence[int] | None = None
    dimacs: bool = False
    notes: list[str] = field(default_factory=list)


def _is_group(value: object) -> TypeGuard[Any]:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _of_sets(sets: Collection[Any], terms: Terms) -> Listing:
    if not all(map(_is_group, sets)):
        raise ValueError("expected a list of sets of vertices")
    colors = [label for label, members in enumerate(sets) for _ in members]
    return Listing([vertex for members in sets for vertex in members], colors, terms)


def _of_record(record: Mapping[Any, Any]) -> Listing | None:
    """The solution in a record such as ``solve --json`` prints; None if it is only a mapping of vertices."""
    if str(record.get("format")) == SOLUTION_FORMAT and (version := record.get("version")) != SOLUTION_VERSION:
        raise ValueError(f"the solution has version {version!r}, and this program reads version {SOLUTION_VERSION}")
    for key in ("sets", "clique", "independent_set"):
        if _is_group(sets := record.get(key)):
            terms = Terms(partial=True, cliques=key != "independent_set" and record.get("independent") is not True)
            return _of_sets(sets if key == "sets" else [sets], terms)
    for key in _PARTITION_KEYS:
        if _is_group(inner := record.get(key)) or isinstance(inner, Mapping):
            listing = listing_of(inner)
            if listing.vertices is None and _is_group(vertices := record.get("names")):
                if len(vertices) != len(listing.colors):
                    raise Misfit(f"the solution has {len(listing.colors):,} labels and {len(vertices):,} names")
                listing = replace(listing, vertices=vertices)
            stated = names.whole_number(str(record.get("colors"))) if key != "colors" else None
            return replace(listing, terms=Terms(cliques=record.get("cliques") is True, stated_classes=stated))
    return None


def listing_of(claim: Any) -> Listing:
    """List labels in order, a vertex-to-color mapping, a list of sets, one set, or a record of any of them."""
    if hasattr(claim, "items"):
        mapping = dict(claim.items())
        if (listing := _of_record(mapping)) is not None:
            return listing
        if mapping and all(_is_group(value) and not isinstance(value, tuple) for value in mapping.values()):
            return _of_sets(mapping.values(), Terms())
        if "lower_bound" in mapping or any(isinstance(value, list | Mapping) for value in mapping.values()):
            raise ValueError("expected a certificate, a color for each vertex, or the key 'labels' or 'sets'")
        return Listing(list(mapping), list(mapping.values()))
    if isinstance(claim, Set) and not any(isinstance(member, frozenset) for member in claim):
        return _of_sets([claim], Terms(partial=True))
    if not _is_group(claim) or (isinstance(claim, np.ndarray) and claim.ndim == 0):
        raise ValueError(f"expected labels, a vertex-to-color mapping or a list of sets, got {type(claim).__name__}")
    items = claim.tolist() if isinstance(claim, np.ndarray) else list(claim)
    if any(_is_group(item) or isinstance(item, Mapping) for item in items):
        return _of_sets(items, Terms())
    return Listing(None, items)


def name_finder(graph: Graph) -> Callable[[Any], int | None]:
    """A function that gives the position of a vertex from its name, or from any spelling of its name."""
    table: dict[Hashable, int] = {names.clean(str(name)): v for v, name in enumerate(graph.names)}
    table.update((name, v) for v, name in enumerate(graph.names))

    def find(vertex: Any) -> int | None:
        vertex = tuple(vertex) if isinstance(vertex, list) else vertex
        text = names.clean(str(vertex))
        try:
            position = table.get(vertex, table.get(text))
        except TypeError:
            return None
        if position is None and (number := names.whole_number(text)) is not None:
            return table.get(str(number))
        return position

    return find


def _counted_from(first: int, vertices: Sequence[Any], n: int) -> list[int | None]:
    numbers = (names.whole_number(str(vertex)) for vertex in vertices)
    return [number - first if number is not None and 0 <= number - first < n else None for number in numbers]


def _is_clique_from_zero(graph: Graph, listing: Listing, positions: Array) -> bool:
    """Whether a DIMACS clique that omits vertex 0 must be counted from 0: only then is it one, and not by chance."""
    size = len(positions)
    if not (listing.dimacs and listing.terms.cliques and listing.terms.stated_size and positions.max() + 1 < graph.n):
        return False
    if graph.density ** math.comb(size, 2) > _BY_CHANCE or check_sets(graph, [positions], cliques=True):
        return False
    return check_sets(graph, [positions + 1], cliques=True).valid


def _positions(graph: Graph, listing: Listing, count_from: int | None) -> tuple[Array, list[str]]:
    """The position of each listed vertex, and a note if they are not listed under their names."""
    if listing.vertices is None:
        if len(listing.colors) != graph.n:
            raise Misfit(f"the solution has {len(listing.colors):,} labels and the graph has {graph.n:,} vertices")
        return np.arange(graph.n), []
    vertices, numbered = listing.vertices, isinstance(graph.names, range)
    expected = count_from if count_from is not None else 1 if listing.dimacs and numbered else None
    found = list(map(name_finder(graph), vertices)) if expected is None else _counted_from(expected, vertices, graph.n)
    if None not in found:
        positions = np.array(found, np.int64)
        if count_from is None and numbered and positions.size and _is_clique_from_zero(graph, listing, positions):
            return positions + 1, ["the vertices are taken as counted from 0, since only then are they a clique"]
        return positions, []
    # Other programs number the vertices in order. Where the graph has its own numbers, only all n of them show that.
    if count_from is None and (len(vertices) == graph.n or (listing.dimacs and numbered)):
        for first in (1, 0):
            if None not in (shifted := _counted_from(first, vertices, graph.n)):
                return np.array(shifted, np.int64), [f"the vertices are taken as counted from {first}, in order"]
    at = found.index(None)
    raise UnknownVertex(vertices[at], listing.lines[at] if listing.lines else None)


def _labels(listing: Listing) -> tuple[list[int], list[str]]:
    """A label for each listed color. Small whole numbers are kept, less 1 in a DIMACS file that counts from 1."""
    keys: dict[str, int | str] = {}
    for text in dict.fromkeys(texts := [str(color) for color in listing.colors]):
        number = names.whole_number(cleaned := names.clean(text))
        keys[text] = -1 if names.MISSING.fullmatch(cleaned) else cleaned if number is None else max(-1, number)
    distinct = [key for key in dict.fromkeys(keys.values()) if key != -1]
    numbers = [key for key in distinct if isinstance(key, int) and key <= bits.MAX_VERTICES]
    if len(numbers) == len(distinct):
        shift = listing.dimacs and 0 not in numbers
        label_of: dict[int | str, int] = {number: number - shift for number in numbers}
    else:
        label_of = {key: label for label, key in enumerate(distinct)}
    return [label_of.get(keys[text], -1) for text in texts], names.lookalike_notes(map(str, distinct), "classes")


def match(graph: Graph, listing: Listing, count_from: int | None = None) -> StatedSolution:
    """The solution that a listing states for a graph; `Misfit` if its vertices are not those of the graph."""
    if count_from not in (None, 0, 1):
        raise ValueError(f"count_from must be 0 or 1, got {count_from!r}")
    positions, notes = _positions(graph, listing, count_from)
    if (uses := np.bincount(positions, minlength=1)).max() > 1:
        raise Misfit(f"vertex {graph.names[int(uses.argmax())]} is listed more than once")
    labels = np.full(graph.n, -1, np.int64)
    labels[positions], color_notes = _labels(listing)
    return StatedSolution(labels, (*listing.notes, *notes, *color_notes), **vars(listing.terms))
