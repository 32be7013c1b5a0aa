"""Reading and writing graphs in any format."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, BinaryIO, cast

import numpy as np

from planted.formats.kinds import KINDS, READABLE, input_format, output_format
from planted.formats.source import Options, created, opened
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.notes import counted, warn
from planted.runtime.files import PathLike


def _checked(options: dict[str, Any]) -> Options:
    settings = Options(**options)
    if (columns := settings.columns) is not None:
        valid = all(isinstance(column, str) or (isinstance(column, int) and 0 < column < 2**31) for column in columns)
        if isinstance(columns, str) or len(columns) != 2 or columns[0] == columns[1] or not valid:
            raise ValueError(f"columns must be two different titles, or numbers from 1, got {columns!r}")
    if settings.zero_weights not in (None, "keep", "drop"):
        raise ValueError(f"zero_weights must be 'keep' or 'drop', got {settings.zero_weights!r}")
    return settings


def _read(path: PathLike, format: str | None, options: Options) -> Generator[Graph, None, None]:
    if format is not None and format not in READABLE:
        raise ValueError(f"format must be one of {', '.join(READABLE)}, got {format!r}")
    with opened(path, options) as source:
        format = format or input_format(source, path)
        if format not in ("dimacs-binary", "npy"):
            source.require_text()
        graph = None
        for graph in KINDS[format].read(source):
            yield graph
        if graph is None:
            raise source.fault("the file has no graph")


def read_graphs(path: PathLike, *, format: str | None = None, **options: Any) -> Iterator[Graph]:
    """Yield the graphs of a file one at a time: many for graph6, sparse6 and GraphML, and one for any other format.

    The parameters are those of `read_graph`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "two.g6").write_text("A_\\nBw\\n")
    ...     list(read_graphs(f"{folder}/two.g6"))
    [Graph(2 vertices, 1 edge), Graph(3 vertices, 3 edges)]
    """
    for graph in _read(path, format, _checked(options)):
        if graph.notes:
            warn(graph.notes)
        yield graph


def read_graph(path: PathLike, *, format: str | None = None, **options: Any) -> Graph:
    """Read a graph: DIMACS, an edge list, an adjacency matrix or another usual format, plain or compressed.

    Direction, weights and loops are dropped. Whatever is dropped or assumed is listed in ``graph.notes`` and issued as
    an `InputWarning`. Time and memory are linear in the file and the graph. DIMACS ``f`` lines give ``graph.lists``.

    Parameters
    ----------
    path : str or os.PathLike
        The file, or ``"-"`` for standard input.
    format : str, optional
        One of `FORMATS`, or ``"matrix"``, ``"konect"``, ``"graphml"``, ``"gml"`` or ``"pajek"``. By default it is told
        from the content and the suffix.
    header : bool, optional
        Whether the first row of an edge list is a header (titles, or the numbers of vertices and edges) or an edge.
    separator : str, optional
        Between the cells of an edge list: ``"comma"``, ``"semicolon"``, ``"tab"``, ``"space"``, or the character.
    columns : pair of int or str, optional
        The columns with the ends of each edge, by title or by number from 1.
    encoding : str, optional
        The encoding of the text. By default UTF-8, with or without a byte order mark.
    exact_names : bool, optional
        Take each name in an edge list as written: ``1.0`` is not ``1``, and ``#tag`` starts no comment.
    any_count : bool, optional
        Accept a file whose header has the wrong number of edges, or a last line of sparse6 with no line end.
    zero_weights : {"keep", "drop"}, optional
        Whether a row of an edge list with weight 0 is an edge. Its vertices are kept either way.

    Raises
    ------
    FormatError
        If the file is malformed, cut off or too large, has several graphs, or could be read in two ways.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "friends.csv").write_text("from,to\\nAnn,Bob\\nBob,Cy\\n")
    ...     read_graph(f"{folder}/friends.csv").names
    ['Ann', 'Bob', 'Cy']
    """
    with closing(graphs := _read(path, format, _checked(options))):
        graph = next(graphs)
        if next(graphs, None) is not None:
            graphs.throw(ValueError("the file has several graphs, and one is needed here"))
    warn(graph.notes)
    return graph


def _losses(graph: Graph, format: str) -> list[str]:
    """What a format cannot hold of a graph."""
    if (first := KINDS[format].first) is None:
        isolated = int(np.count_nonzero(graph.degrees() == 0))
        lost = counted(isolated, "isolated vertex is", "isolated vertices are")
        return [f"{lost} lost: an edge list has only vertices with an edge"] if isolated else []
    if isinstance(graph.names, range) or list(graph.names) == list(range(first, first + graph.n)):
        return []
    return [f"vertex names are lost: {format} numbers the vertices from {first}, in their present order"]


def numbered_for(graph: Graph, path: PathLike, *, format: str | None = None) -> Graph:
    """The graph with its vertices numbered as they will be in a file, so that a solution can refer to them.

    >>> edge = Graph.from_edges(2, [(0, 1)])
    >>> numbered_for(edge, "g.g6").names, numbered_for(edge, "g.col").names, numbered_for(edge, "g.csv").names
    (range(0, 2), range(1, 3), range(1, 3))
    """
    first = 0 if KINDS[output_format(format, path)].first == 0 else 1
    return graph.renamed(range(first, first + graph.n), notes=())


def write_graphs(graphs: Iterable[GraphLike], path: PathLike, *, format: str | None = None) -> None:
    """Write graphs to one file, as `write_graph` does. Only graph6 and sparse6 hold more than one."""
    write = cast(Callable[[Graph, BinaryIO], None], KINDS[name := output_format(format, path)].write)
    losses: dict[str, None] = {}
    with created(path) as stream:
        for count, graph in enumerate(map(as_graph, graphs)):
            if count and name not in ("graph6", "sparse6"):
                raise ValueError(f"there are several graphs, and {name} holds only one: write graph6 or sparse6")
            write(graph, stream)
            losses |= dict.fromkeys(_losses(graph, name))
            if graph.lists and name != "dimacs":
                losses[f"the lists of colors are dropped: {name} cannot hold them, and dimacs can"] = None
    warn(losses)


def write_graph(graph: GraphLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a graph, whole or not at all, with an `InputWarning` if the format loses some of it.

    Time is linear in the file. graph6, binary DIMACS and NumPy files hold every pair of vertices, and are refused if
    n² bits are too many.

    Parameters
    ----------
    graph : GraphLike
    path : str or os.PathLike
        The file, or ``"-"`` for standard output. A last suffix of ``.gz``, ``.bz2`` or ``.xz`` compresses it.
    format : str, optional
        One of `FORMATS`. By default it is told from the suffix, and is DIMACS if that says nothing.

    Examples
    --------
    >>> import tempfile
    >>> path = Graph.from_edges(3, [(0, 1), (1, 2)])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_graph(path, f"{folder}/path.g6.gz")
    ...     read_graph(f"{folder}/path.g6.gz") == path
    True
    """
    write_graphs([graph], path, format=format)
