"""GraphML, GML and Pajek files, which networkx parses."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from planted.formats.source import FormatError, Source
from planted.graph import Graph
from planted.graph.adapters import from_networkx
from planted.graph.cells import shown
from planted.graph.limits import check_size
from planted.runtime.memory import require_memory

_BYTES_PER_NODE = 1000  # About what its line, its name and the dicts of networkx take.
_PAJEK_SECTION = re.compile(r"\*(?:network.*|vertices\s+(\d{1,18})(?:\s+\d+)?|edges|arcs|matrix)", re.IGNORECASE)


def _load(source: Source, kind: str, parse: Callable[[Any], Any]) -> Any:
    """What `parse` makes of networkx, with one line for anything that goes wrong."""
    try:
        import networkx
    except ImportError:
        raise source.fault(f"reading {kind} needs networkx: pip install networkx") from None
    try:
        return parse(networkx)
    except (FormatError, MemoryError):
        raise
    except Exception as error:  # networkx lets every kind of error out of a damaged file.
        raise source.fault(f"the {kind} cannot be read: {str(error) or type(error).__name__}") from None


def read_graphml(source: Source) -> Iterator[Graph]:
    """Yield each graph of a GraphML file, with its vertices named by their ids."""
    # Old writers leave out the namespace, without which networkx finds no graph.
    data = source.stream.read().replace(b"<graphml>", b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">', 1)
    yield from map(from_networkx, _load(source, "GraphML", lambda nx: list(nx.GraphMLReader()(string=data))))


def read_gml(source: Source) -> Iterator[Graph]:
    """Yield the graph of a GML file. Vertices are named by their labels if those all differ, and else by their ids."""
    parsed = _load(source, "GML", lambda nx: nx.parse_gml(source.text.read(), label=None))
    graph, labels = from_networkx(parsed), [label for _, label in parsed.nodes(data="label")]
    named = all(isinstance(label, str | int) and label != "" for label in labels) and len(set(labels)) == len(labels)
    yield graph.renamed(labels) if named else graph


def _pajek_lines(source: Source) -> tuple[list[str], int]:
    """The lines of a Pajek file with one for each vertex, as networkx needs them, and the number of vertices."""
    vertices: dict[str, str] = {}
    edges: list[str] = []
    for line in filter(lambda line: line[:1] not in "%", map(str.strip, source.lines())):
        if not line.startswith("*"):
            number, *rest = line.split()
            if edges:
                edges.append(line)
            elif number not in vertices:
                raise source.fault(f"expected a vertex from 1 to {len(vertices):,}, got {shown(line)}", source.line)
            elif rest:
                vertices[number] = line
        elif not (section := _PAJEK_SECTION.fullmatch(line)) or (edges and line[:5].lower() not in ("*edge", "*arcs")):
            raise source.fault(f"networkx cannot read the Pajek section {shown(line)}", source.line)
        elif section[1]:
            check_size(n := int(section[1]))
            require_memory(_BYTES_PER_NODE * n, f"a networkx graph of {n:,} vertices")
            vertices = {str(v): f"{v} {v}" for v in range(1, n + 1)}
        elif not line.lower().startswith("*network"):
            edges.append(line)
    return [f"*vertices {len(vertices)}", *vertices.values(), *edges], len(vertices)


def read_pajek(source: Source) -> Iterator[Graph]:
    """Yield the graph of a Pajek file, with its vertices named by their labels."""
    lines, n = _pajek_lines(source)
    graph = from_networkx(_load(source, "Pajek file", lambda nx: nx.parse_pajek(lines)))
    if graph.n != n:
        cause = "two vertices have one label" if graph.n < n else "an edge names a vertex that is not listed"
        raise source.fault(f"{cause}, so that there are {graph.n:,} vertices and not {n:,}")
    yield graph
