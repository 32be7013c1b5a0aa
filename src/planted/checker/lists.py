"""Lists of allowed colors, and the anchors that turn them into plain coloring.

The *palette* is the P colors that some list names. A vertex with no list may take any color, in the palette or not.
The question whether k different colors suffice becomes a graph with these further vertices:

- an *anchor* for each color of the palette. Anchors form a clique, and each is joined to the vertices that may not
  take its color: those whose list lacks it, and the neighbors of a vertex that is fixed to it;
- if k > P, one more anchor for each of k − P colors outside the palette, joined to every vertex with a list;
- if k < P, a clique of P − k *blockers*. Each takes a color away, being joined to every vertex of the graph and to the
  anchor of each color to which a vertex is fixed.

A coloring that keeps the lists with c colors gives one of this graph with max(c, k) colors, and one more a blocker:
rename colors outside the palette to unused ones within it, give anchors their own, and give blockers what is left.
Without the vertices that have no list, and without blockers, the anchors' colors do. `Lists.bound` reads both backward.
"""

import hashlib
import json
import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from planted.checker.verdict import Verdict
from planted.graph import Graph, bits
from planted.graph.assembly import Assembly
from planted.runtime.jit import Array
from planted.runtime.memory import require_memory

MAX_PALETTE = 20_000
"""The most colors that lists may name. Their anchors have 200 million edges."""

_BYTES_PER_PAIR = 4  # A few tables of booleans, with an entry for each vertex and each anchor or blocker.


def _rank(color: Hashable) -> tuple[int, int, str]:
    return (0, color, "") if isinstance(color, int) else (1, 0, str(color))


@dataclass(frozen=True, eq=False)
class Lists:
    """The colors that the vertices of `graph` may take.

    Attributes
    ----------
    palette : tuple
        The colors that some list names: integers in rising order, then the others in the order of their text.
    listed : numpy.ndarray
        For each vertex, whether it has a list.
    allowed : numpy.ndarray
        For each vertex and each color of the palette, whether its list, if any, allows that color.
    """

    graph: Graph
    palette: tuple[Hashable, ...]
    listed: Array
    allowed: Array

    @classmethod
    def of(cls, graph: Graph, lists: Mapping[int, Collection[Hashable]]) -> "Lists":
        """From some colors, at least one, for some positions."""
        palette = tuple(sorted(set(chain.from_iterable(lists.values())), key=_rank))
        if len(palette) > MAX_PALETTE:
            raise ValueError(f"lists may name at most {MAX_PALETTE:,} colors, got {len(palette):,}")
        require_memory(_BYTES_PER_PAIR * graph.n * len(palette), f"lists of {len(palette):,} colors")
        number = {color: at for at, color in enumerate(palette)}
        vertices = np.fromiter(lists, np.int64)
        listed, allowed = np.zeros(graph.n, bool), np.ones((graph.n, len(palette)), bool)
        listed[vertices], allowed[vertices] = True, False
        colors = np.fromiter(map(number.__getitem__, chain.from_iterable(lists.values())), np.int64)
        allowed[np.repeat(vertices, list(map(len, lists.values()))), colors] = True
        return cls(graph, palette, listed, allowed)

    def reordered(self, graph: Graph, order: Array) -> "Lists":
        """The same lists for `graph`, which has the vertices in this `order`."""
        return Lists(graph, self.palette, self.listed[order], self.allowed[order])

    @cached_property
    def fingerprint(self) -> str:
        """The hash that docs/conditions.md defines."""
        digest = hashlib.sha256(json.dumps(list(map(str, self.palette)), separators=(",", ":")).encode())
        digest.update(self.listed.tobytes())
        digest.update(self.allowed.tobytes())
        return digest.hexdigest()

    @cached_property
    def fixed(self) -> Array:
        """For each vertex, the number of the only color on its list, or −1."""
        return np.where(self.listed & (self.allowed.sum(axis=1) == 1), self.allowed.argmax(axis=1), -1)

    @cached_property
    def barred(self) -> Array:
        """For each color of the palette and each vertex, whether its list or a fixed neighbor rules the color out."""
        barred = np.ascontiguousarray(~self.allowed.T)
        for v in np.flatnonzero(self.fixed >= 0).tolist():
            barred[self.fixed[v], self.graph.neighbors(v)] = True
        return barred

    @property
    def most_colors(self) -> int:
        """The largest k that a certificate may state. No proof needs more, and more anchors take their square in bytes.

        Lists that can be kept at all can be kept with P + χ colors, and a graph has at least χ(χ − 1)/2 edges.
        """
        size = len(self.palette)
        return min(max(self.graph.n, size), size + math.isqrt(2 * self.graph.edge_count))

    def anchored(self, colors: int) -> Graph:
        """The graph that can be colored with max(`colors`, P) colors just if `colors` colors can keep the lists.

        The graph's own vertices come first, then the palette's anchors, then the other anchors or the blockers.
        """
        n, size = self.graph.n, len(self.palette)
        added = size + abs(colors - size)
        require_memory(_BYTES_PER_PAIR * added * (n + added), f"anchors for {added:,} colors")
        rows = np.ones((added, n + added), bool)
        rows[:size, :n] = self.barred
        if colors > size:
            rows[size:, :n] = self.listed
        else:
            rows[size:, n : n + size] = np.isin(np.arange(size), self.fixed)
            rows[:size, n + size :] = rows[size:, n : n + size].T
        np.fill_diagonal(rows[:, n:], False)
        return _with_vertices(self.graph, rows)

    def anchored_names(self, colors: int) -> list[Hashable]:
        """What to call the vertices of `anchored`."""
        kind = "anchor of extra color" if colors > len(self.palette) else "blocker"
        others = (f"{kind} {number + 1}" for number in range(abs(colors - len(self.palette))))
        return [*self.graph.names, *(f"anchor of {color}" for color in self.palette), *others]

    def bound(self, colors: int, vertices: Array, needed: int) -> int:
        """The colors that it takes to keep the lists, if these `vertices` of ``anchored(colors)`` need `needed`.

        It is n + 1 if nothing keeps them, and 0 if nothing follows.
        """
        n, blockers = self.graph.n, max(0, len(self.palette) - colors)
        if needed <= colors + blockers:
            return 0
        if not blockers and self.listed[vertices[vertices < n]].all():
            return n + 1
        return needed - blockers

    def check(self, labels: Array, colors: Sequence[Hashable]) -> Verdict:
        """Check that labels keep the lists. They index `colors`, which start with the palette; −1 is no color yet."""
        inside = (labels >= 0) & (labels < len(self.palette))
        broken = self.listed & (labels >= 0)
        broken[inside] = ~self.allowed[inside, labels[inside]]
        if broken.any():
            v = int(broken.argmax())
            color = colors[labels[v]]
            return Verdict(False, f"vertex {self.graph.names[v]} has the color {color}, which is not on its list")
        return Verdict(True, "the lists are kept")


def _with_vertices(graph: Graph, added: Array) -> Graph:
    """`graph` with more vertices, whose rows of the adjacency matrix are `added`."""
    n, total = graph.n, added.shape[1]
    if graph.sparse:
        assembly = Assembly(total)
        for edges in graph.edge_blocks():
            assembly.add(edges)
        for v, row in enumerate(added, n):
            earlier = np.flatnonzero(row[:v])
            assembly.add(np.column_stack((earlier, np.full(len(earlier), v))))
        return Graph(assembly.finish())
    rows = bits.zero_rows(total)
    rows[:n, : graph.rows.shape[1]] = graph.rows
    rows[n:] = bits.pack(added)
    columns = np.packbits(np.hstack([np.zeros((n, n % 8), bool), added[:, :n].T]), axis=1, bitorder="little")
    rows.view(np.uint8)[:n, n // 8 : n // 8 + columns.shape[1]] |= columns
    return Graph(rows)
