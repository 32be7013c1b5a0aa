"""What a solution says, whatever form it came in, before it is matched to the vertices of a graph."""

from collections.abc import Collection, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, fields, replace
from typing import Any, TypeGuard

import numpy as np

from planted.formats.names import integers
from planted.graph.cells import whole_number
from planted.runtime.jit import Array

SOLUTION_FORMAT, SOLUTION_VERSION = "planted-solution", 1
"""What marks our own JSON solutions."""

_PARTITION_KEYS = ("labels", "coloring", "colouring", "colors", "classes", "partition", "assignment", "solution")


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What a solution says about its classes, besides their members."""

    partial: bool = False
    cliques: bool = False
    stated_classes: int | None = None
    stated_size: int | None = None


@dataclass(frozen=True, eq=False)
class Listing:
    """A solution before it is matched to a graph.

    Attributes
    ----------
    vertices : sequence or None
        The vertices that have a color. None stands for all of them, in the graph's order.
    lines : sequence of int
        Where in its file the first vertices stand.
    path : str or None
        The name of that file.
    dimacs : bool
        Whether vertices without names, and colors, count from 1.
    own : bool
        Whether it is a result of this package, which lists every vertex of its graph in order.
    color_names : sequence or None
        What its source called each color, if `colors` are only numbers for them.
    """

    vertices: Sequence[Any] | Array | None
    colors: Sequence[Any] | Array
    terms: Terms = Terms()
    lines: Sequence[int] = ()
    path: str | None = None
    dimacs: bool = False
    own: bool = False
    color_names: Sequence[Hashable] | None = None


def is_group(value: object) -> TypeGuard[Any]:
    """Whether a value holds several others, and is neither text nor a mapping."""
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _of_sets(sets: Collection[Any], terms: Terms) -> Listing:
    if not all(map(is_group, sets)):
        raise ValueError("expected a list of sets of vertices")
    colors = [label for label, members in enumerate(sets) for _ in members]
    return Listing([vertex for members in sets for vertex in members], colors, terms)


def _of_record(record: Mapping[Any, Any]) -> Listing | None:
    """The solution in a record such as ``solve --json`` prints; None if it is only a mapping of vertices."""
    if str(record.get("format")) == SOLUTION_FORMAT and (version := record.get("version")) != SOLUTION_VERSION:
        raise ValueError(f"the solution has version {version!r}, and this program reads version {SOLUTION_VERSION}")
    for key in ("sets", "clique", "independent_set"):
        if is_group(sets := record.get(key)):
            terms = Terms(partial=True, cliques=key != "independent_set" and record.get("independent") is not True)
            return _of_sets(sets if key == "sets" else [sets], terms)
    for key in _PARTITION_KEYS:
        if is_group(inner := record.get(key)) or isinstance(inner, Mapping):
            listing = listing_of(inner)
            if listing.vertices is None and is_group(vertices := record.get("names")):
                if len(vertices) != len(listing.colors):
                    raise ValueError(f"the solution has {len(listing.colors):,} labels and {len(vertices):,} names")
                listing = replace(listing, vertices=vertices)
            stated = whole_number(str(record.get("colors"))) if key != "colors" else None
            return replace(listing, terms=Terms(cliques=record.get("cliques") is True, stated_classes=stated))
    return None


def is_result(claim: Any) -> bool:
    """Whether `claim` is a result or a sample of this package that holds a solution."""
    holds = getattr(claim, "labels", None) is not None or (hasattr(claim, "independent") and hasattr(claim, "sets"))
    return holds and not hasattr(claim, "items")


def _of_result(result: Any) -> Listing:
    if isinstance(result, Terms):
        terms = Terms(**{field.name: getattr(result, field.name) for field in fields(Terms)})
    elif hasattr(result, "independent"):
        terms = Terms(partial=True, cliques=not result.independent)
    else:
        certificate = getattr(result, "certificate", None)
        about_cliques = isinstance(certificate, dict) and certificate.get("quantity") == "clique_cover_number"
        terms = Terms(cliques=getattr(result, "cliques", about_cliques), stated_classes=getattr(result, "colors", None))
    if getattr(result, "labels", None) is None:
        return _of_sets(result.sets, terms)
    vertices = getattr(result, "names", getattr(getattr(result, "graph", None), "names", None))
    return Listing(vertices, result.labels, terms, own=True, color_names=getattr(result, "color_names", None))


def listing_of(claim: Any) -> Listing:
    """List a result, labels in order, a vertex-to-color mapping, a list of sets, one set, or a record of those."""
    if is_result(claim):
        return _of_result(claim)
    if hasattr(claim, "items"):
        mapping = dict(claim.items())
        if (listing := _of_record(mapping)) is not None:
            return listing
        if mapping and all(is_group(value) and not isinstance(value, tuple) for value in mapping.values()):
            return _of_sets(mapping.values(), Terms())
        if "lower_bound" in mapping or any(isinstance(value, list | Mapping) for value in mapping.values()):
            raise ValueError("expected a certificate, a color for each vertex, or the key 'labels' or 'sets'")
        return Listing(list(mapping), list(mapping.values()))
    if isinstance(claim, Set) and not any(isinstance(member, frozenset) for member in claim):
        return _of_sets([claim], Terms(partial=True))
    if not is_group(claim) or (isinstance(claim, np.ndarray) and claim.ndim == 0):
        raise ValueError(f"expected labels, a vertex-to-color mapping or a list of sets, got {type(claim).__name__}")
    if (numbers := integers(claim)) is not None:
        return Listing(None, numbers)
    items = claim.tolist() if isinstance(claim, np.ndarray) else list(claim)
    if any(is_group(item) or isinstance(item, Mapping) for item in items):
        return _of_sets(items, Terms())
    return Listing(None, items)
