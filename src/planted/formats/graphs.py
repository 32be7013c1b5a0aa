"""Reading and writing graphs."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from planted.graph import Graph, GraphLike, as_graph, bits
from planted.runtime.files import PathLike, replacing


def read_graph(path: PathLike, *, format: str | None = None) -> Graph:
    """Read a DIMACS graph, ASCII or binary."""
    data = Path(path).read_bytes()
    first, _, rest = data.partition(b"\n")
    binary = first.isdigit()
    lines = [line.split() for line in (rest[: int(first)] if binary else data).splitlines()]
    edges = np.array([line[1:3] for line in lines if line[:1] == [b"e"]], np.int64).reshape(-1, 2)
    n = next((int(line[2]) for line in lines if line[:1] == [b"p"]), int(edges.max(initial=0)))
    if not binary:
        return Graph(Graph.from_edges(n, edges - 1).rows, names=range(1, n + 1))
    rows, at = bits.zero_rows(n), int(first)
    for v in range(n):
        rows[v] = bits.as_row(np.flatnonzero(np.unpackbits(np.frombuffer(rest, np.uint8, v // 8 + 1, at))[:v]), n)
        at += v // 8 + 1
    bits.mirror_lower(rows)
    return Graph(rows, names=range(1, n + 1))


def read_graphs(path: PathLike, *, format: str | None = None) -> Iterator[Graph]:
    """Yield each graph of a file."""
    yield read_graph(path, format=format)


def write_graph(graph: GraphLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a DIMACS graph, binary if the name ends in ``.b``."""
    graph = as_graph(graph)
    header = b"p edge %d %d\n" % (graph.n, graph.edge_count)
    with replacing(path) as stream:
        if format == "dimacs-binary" or (format is None and os.fspath(path).endswith(".b")):
            stream.write(b"%d\n%s" % (len(header), header))
            for v in range(graph.n):
                stream.write(np.packbits(np.append(bits.unpack(graph.rows[v], v), False)).tobytes())
        else:
            stream.write(header)
            for block in graph.edge_blocks():
                stream.write(b"e %d %d\n" * len(block) % tuple((block + 1).ravel().tolist()))
