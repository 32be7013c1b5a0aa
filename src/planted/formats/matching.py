"""Matching what a solution lists to the vertices of a graph. Whether the solution then holds plays no part."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from planted.formats.listings import Listing, Terms
from planted.formats.names import integers, lookalike_notes
from planted.formats.source import FormatError
from planted.graph.cells import MISSING, clean, shown, whole_number
from planted.graph.notes import counted
from planted.graph.partitions import class_count
from planted.runtime.jit import Array

_KEPT_LABELS = 250_000  # Larger colors are renumbered, since callers size arrays by the largest label.


class Misfit(ValueError):
    """A solution can be read, and is no assignment of classes to this graph's vertices."""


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
    names : sequence or None
        The vertex names of the graph that it was read for.
    color_names : sequence or None
        What the source calls each label, if not by that number.
    """

    labels: Array
    notes: tuple[str, ...] = ()
    names: Sequence[Hashable] | None = None
    color_names: Sequence[Hashable] | None = None

    def __repr__(self) -> str:
        classes = counted(class_count(self.labels), "class", "classes")
        return f"StatedSolution({classes} on {np.count_nonzero(self.labels >= 0):,} of {len(self.labels):,} vertices)"


def name_finder(names: Sequence[Hashable]) -> Callable[[Any], int]:
    """A function that gives the position of a vertex from any spelling of its name, or −1."""
    numbered = isinstance(names, range) or integers(names) is not None

    @cache
    def positions(spelled: bool) -> dict[Hashable, int]:
        return {clean(str(name)) if spelled else name: v for v, name in enumerate(names)}

    def find_number(vertex: Any) -> int:
        if (number := vertex if type(vertex) is int else whole_number(clean(str(vertex)))) is None:
            return -1
        if isinstance(names, range):
            return names.index(number) if number in names else -1
        return positions(False).get(number, -1)

    def find(vertex: Any) -> int:
        vertex = tuple(vertex) if isinstance(vertex, list) else vertex
        try:
            return positions(False)[vertex]
        except TypeError:
            return -1
        except KeyError:
            spelled, text = positions(True), clean(str(vertex))
        number = whole_number(text)
        return spelled.get(text, -1 if number is None else spelled.get(str(number), -1))

    return find_number if numbered else find


def positions_of(names: Sequence[Hashable], vertices: Sequence[Any] | Array) -> Array:
    """The position among `names` of each of `vertices`, or −1."""
    wanted = integers(vertices)
    if wanted is not None and isinstance(names, range) and names.step == 1:
        return np.where((wanted >= names.start) & (wanted < names.stop), wanted - names.start, -1)
    if wanted is not None and (known := integers(names)) is not None and known.size:
        order = np.argsort(known, kind="stable")
        found = order[np.searchsorted(known[order], wanted).clip(max=known.size - 1)]
        return np.where(known[found] == wanted, found, -1)
    return np.fromiter(map(name_finder(names), vertices), np.int64, len(vertices))


def _positions(names: Sequence[Hashable], listing: Listing, count_from: int | None) -> tuple[Array, list[str]]:
    """The position of each listed vertex, and a note if they are not listed under their names."""
    vertices, n, numbered = listing.vertices, len(names), isinstance(names, range)
    if vertices is None or (listing.own and (vertices is names or (numbered and isinstance(vertices, range)))):
        if len(listing.colors) != n:
            raise Misfit(f"the solution has {len(listing.colors):,} labels and the graph has {n:,} vertices")
        return np.arange(n), []
    first = count_from if count_from is not None else 1 if listing.dimacs and numbered else None
    found = positions_of(names if first is None else range(first, first + n), vertices)
    if (found >= 0).all():
        return found, []
    both_named = listing.own and not numbered and not isinstance(vertices, range)
    if count_from is None and len(vertices) == n and not both_named:
        if listing.own and isinstance(vertices, range):
            return np.arange(n), []
        # Other programs number the vertices in order. Only all n numbers leave no doubt where they start.
        for first in (1, 0):
            if ((shifted := positions_of(range(first, first + n), vertices)) >= 0).all():
                return shifted, [f"the vertices are taken as counted from {first}, in order"]
        if listing.own and numbered:
            return np.arange(n), ["the graph's vertices have no names, so the solution's are taken in order"]
    at = int(found.argmin())
    cause = f"the graph has no vertex {shown(str(vertices[at]))}"
    if listing.path is None:
        raise Misfit(cause)
    raise FormatError(listing.path + "".join(f", line {line}" for line in listing.lines[at : at + 1]) + f": {cause}")


def _numbered_colors(colors: Sequence[Any] | Array, largest: int) -> tuple[Array, Sequence[Hashable] | None, list[str]]:
    """A number for each color, or −1 for none; the color of each number, unless it is its own; and notes."""
    if (numbers := integers(colors)) is not None and numbers.max(initial=0) <= largest:
        return np.maximum(numbers, -1), None, []
    keys: dict[str, int | str] = {}
    for text in dict.fromkeys(texts := [str(color) for color in colors]):
        number = whole_number(cleaned := clean(text))
        keys[text] = -1 if MISSING.fullmatch(cleaned) else cleaned if number is None else max(-1, number)
    distinct = [key for key in dict.fromkeys(keys.values()) if key != -1]
    kept = all(isinstance(key, int) and key <= largest for key in distinct)
    label_of = {key: key if kept else label for label, key in enumerate(distinct)}
    labels = np.array([label_of.get(keys[text], -1) for text in texts], np.int64)
    return labels, None if kept else distinct, lookalike_notes(map(str, distinct), "classes")


def match(names: Sequence[Hashable], listing: Listing, count_from: int | None = None) -> StatedSolution:
    """The solution that a listing states for the vertices `names`; `Misfit` if it is about others.

    A vertex in a file that the graph does not have is a `FormatError`.
    """
    if count_from not in (None, 0, 1):
        raise ValueError(f"count_from must be 0 or 1, got {count_from!r}")
    positions, notes = _positions(names, listing, count_from)
    if (uses := np.bincount(positions, minlength=1)).max() > 1:
        raise Misfit(f"vertex {names[int(uses.argmax())]} is listed more than once")
    colors, color_names, color_notes = _numbered_colors(listing.colors, max(len(names), _KEPT_LABELS))
    if listing.dimacs and color_names is None and colors.all():
        colors, color_names = np.maximum(colors - 1, -1), range(1, int(colors.max(initial=0)) + 1)
    labels = np.full(len(names), -1, np.int64)
    labels[positions] = colors
    return StatedSolution(
        labels, (*notes, *color_notes), names, listing.color_names or color_names, **vars(listing.terms)
    )
