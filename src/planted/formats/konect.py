"""KONECT's two-sided edge lists, in which each side counts its vertices from 1."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from planted.formats import edge_lists
from planted.formats.scanner import Rules, Scanner
from planted.formats.source import Source
from planted.formats.vertices import Collector
from planted.graph import Graph
from planted.graph.cells import shown
from planted.graph.limits import MAX_VERTICES, check_size
from planted.graph.notes import counted, loop_notes, repeat_notes

BANNER = re.compile(
    r"(?m)\s*%\s*(sym|asym|bip)\b[ \t]*\w*[ \t]*(?:\n\s*%\s*(\d{1,18}) +(\d{1,18}) +(\d{1,18})[ \t]*)?$"
)
"""The kind of graph, and perhaps the numbers of rows and of vertices on each side."""


def _edge_batches(source: Source, sides: list[int], notes: list[str]) -> Iterator[np.ndarray]:
    def other(line: str) -> list[int]:
        if line.strip(" \t\n\x1a")[:1] in "%":
            return []
        if not (ends := re.match(r"\s*([0-9]{1,18})[\s,]+([0-9]{1,18})(?:[\s,]|$)", line)):
            raise source.fault(f"expected two vertices, got {shown(line)}", source.line)
        return [int(ends[1]), int(ends[2])]

    scanner = Scanner(source, Rules())
    for ends in scanner.batches(other):
        for column, side in zip((ends[::2], ends[1::2]), sides, strict=True):
            if (stray := column[(column < 1) | (column > side)]).size:
                raise source.fault(f"vertex {stray[0]} is out of range: KONECT's vertices are 1 to {side:,}")
        yield ends
    if scanner.widest > 2:
        notes.append("weights and times are ignored: every listed pair is an edge")


def read(source: Source) -> Iterator[Graph]:
    """Yield the graph of a KONECT file. The second side, if there is one, is numbered on from the first."""
    if not (banner := BANNER.match(source.opening())):
        raise source.fault("a KONECT file must start with '% sym', '% asym' or '% bip'", 1)
    two_sided, notes = banner[1] == "bip", list[str]()
    if not two_sided and banner[2] is None:
        source.options = replace(source.options, header=False, columns=(1, 2), zero_weights="keep")
        yield from edge_lists.read(source)
        return
    sides = [int(count or 0) for count in banner.group(3, 4)]
    limits = [side or MAX_VERTICES for side in sides] if two_sided else [sides[0]] * 2
    check_size(sum(sides) if two_sided else sides[0])
    with Collector() as collector:
        for ends in _edge_batches(source, limits, notes):
            sides = [max(side, int(ends[at::2].max(initial=0))) for at, side in enumerate(sides)]
            ends[1::2] *= -1 if two_sided else 1
            collector.add(ends)
        n = sum(sides) if two_sided else sides[0]
        assembly = collector.assemble(n, np.concatenate((np.arange(-1, sides[0]), np.arange(sides[0], n)[::-1])))
    graph = Graph(assembly.finish(), names=range(1, n + 1))
    rows = assembly.listed + assembly.loops
    if banner[2] and int(banner[2]) not in (rows, graph.edge_count + assembly.loops):
        cause = f"the second line promises {counted(int(banner[2]), 'edge')} and the file has {rows:,}"
        if not source.options.any_count:
            raise source.fault(f"{cause}, so it may be cut off or damaged; --any-count reads it as it is", 2)
        notes.append(cause)
    if two_sided:
        notes.append(f"the graph has two sides: vertex v of the second column is called {sides[0]} + v")
    graph.notes = (*loop_notes(assembly.loops), *repeat_notes(assembly.listed, graph.edge_count), *notes)
    yield graph
