"""Reading and writing graphs in any format."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from planted.formats import dimacs, edge_lists, matrices, nauty
from planted.formats.source import Options, Source, created, opened, suffix_of
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.notes import counted, warn
from planted.runtime.files import PathLike


class _Format(NamedTuple):
    suffixes: str
    read: Callable[[Source], Iterator[Graph]]
    write: Callable[[Graph, BinaryIO], None]
    first: int | None  # The number of the first vertex, or None where vertices keep their names.


_FORMATS = {
    "dimacs": _Format(".col .clq .dimacs", dimacs.read_ascii, dimacs.write_ascii, 1),
    "dimacs-binary": _Format(".b", dimacs.read_binary, dimacs.write_binary, 1),
    "graph6": _Format(".g6 .graph6", nauty.read, nauty.write_graph6, 0),
    "sparse6": _Format(".s6 .sparse6", nauty.read, nauty.write_sparse6, 0),
    "mtx": _Format(".mtx .mm", matrices.read_matrix_market, matrices.write_matrix_market, 1),
    "npy": _Format(".npy", matrices.read_npy, matrices.write_npy, 0),
    "edgelist": _Format(".txt .edges .edgelist .el", edge_lists.read, partial(edge_lists.write, separator=" "), None),
    "csv": _Format(".csv", edge_lists.read, partial(edge_lists.write, separator=","), None),
    "tsv": _Format(".tsv", edge_lists.read, partial(edge_lists.write, separator="\t"), None),
}

FORMATS = tuple(_FORMATS)
"""The names that ``format=`` takes."""

# Other formats, which must not be mistaken for edge lists.
_FOREIGN_SUFFIXES = {".adjlist", ".d6", ".dot", ".gexf", ".gml", ".graphml", ".json", ".mat", ".metis", ".net", ".npz"}
_FOREIGN_SUFFIXES |= {".parquet", ".xlsx", ".zip", ".zst"}
_FOREIGN = re.compile(
    r"""\s* (?: <\?xml | <graphml | <gexf | >>digraph6<<
    | [\[{] \s* [\[{"]                                       # JSON
    | (?:strict\s+)? (?:di)?graph \s* (?:\w*|".*") \s* \{    # Graphviz
    | graph \s* \[ \s | creator\ "                           # GML
    | \*vertices | \*network                                 # Pajek
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def _named_format(format: str | None, path: PathLike) -> str | None:
    """The format that the user named, or else the one that the suffix of `path` stands for."""
    if format is not None and format not in _FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, got {format!r}")
    return format or next((name for name, kind in _FORMATS.items() if suffix_of(path) in kind.suffixes.split()), None)


def _guess(source: Source, path: PathLike) -> str:
    """Tell the format from a signature in the content, or else from the suffix, or else from the first lines."""
    if source.head.startswith(b"\x93NUMPY"):
        return "npy"
    if re.match(rb"[0-9]+\r?\n\s*(c\s|p\s|c\S.*\np\s)", source.head):
        return "dimacs-binary"
    source.require_text()
    opening = source.opening()
    if re.match(r"\s*%+\s*matrixmarket", opening, re.IGNORECASE):
        return "mtx"
    if header := re.match(r"\s*>>(graph6|sparse6)<<", opening):
        return header[1]
    if any(map(dimacs.PROBLEM_LINE.match, lines := opening.split("\n"))):
        return "dimacs"
    # graph6 of 28 or 60 vertices can start as JSON does.
    nauty_like = re.match(r"\s*:?[?-~]+ *(\n\s*:?[?-~]+ *)*\s*$", opening)
    if (_FOREIGN.match(opening) and not nauty_like) or suffix_of(path) in _FOREIGN_SUFFIXES:
        raise source.fault(f"this format is not supported: convert it to one of {', '.join(FORMATS)}, or pass --format")
    if (named := _named_format(None, path) or "edgelist") != "edgelist":
        return named
    content = [line for line in lines[: max(1, len(lines) - 1)] if not dimacs.is_remark(line)]
    if content and re.match(r"\s*(e\s+\d+\s+\d|p\s+[a-z]+\s+\d+\s+\d|p\s+edge\b)", content[0], re.IGNORECASE):
        return "dimacs"
    if not content and len(opening) > 4096 and opening.lstrip().startswith("c "):
        return "dimacs"
    if nauty_like:
        return "sparse6" if opening.lstrip().startswith(":") else "graph6"
    return named


def _checked(options: dict[str, Any]) -> Options:
    settings = Options(**options)
    if (columns := settings.columns) is not None:
        valid = all(isinstance(column, str) or (isinstance(column, int) and 0 < column < 2**31) for column in columns)
        if isinstance(columns, str) or len(columns) != 2 or columns[0] == columns[1] or not valid:
            raise ValueError(f"columns must be two different titles, or numbers from 1, got {columns!r}")
    return settings


def _read(path: PathLike, format: str | None, options: Options) -> Generator[Graph, None, None]:
    if format is not None:
        _named_format(format, path)
    with opened(path, options) as source:
        kind = _FORMATS[format or _guess(source, path)]
        if kind.read not in (dimacs.read_binary, matrices.read_npy):
            source.require_text()
        graph = None
        for graph in kind.read(source):
            yield graph
        if graph is None:
            raise source.fault("the file has no graph")


def read_graphs(path: PathLike, *, format: str | None = None, **options: Any) -> Iterator[Graph]:
    """Yield the graphs of a file one at a time: many for graph6 and sparse6, and one for any other format.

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
    """Read a graph: DIMACS, graph6, sparse6, Matrix Market, NumPy or an edge list, plain or compressed.

    Direction, weights and loops are dropped. Whatever is dropped or assumed is listed in ``graph.notes`` and issued as
    an `InputWarning`. Time is linear in the file and the result, which takes n²/8 bytes; Matrix Market and NumPy files
    are also held in memory while they are read.

    Parameters
    ----------
    path : str or os.PathLike
        The file, or ``"-"`` for standard input.
    format : str, optional
        One of `FORMATS`. By default it is told from the content and the suffix.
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
        Accept a file whose header has the wrong number of edges.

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
    if (first := _FORMATS[format].first) is None:
        isolated = int(np.count_nonzero(graph.degrees() == 0))
        lost = counted(isolated, "isolated vertex is", "isolated vertices are")
        return [f"{lost} lost: an edge list has only vertices with an edge"] if isolated else []
    if isinstance(graph.names, range) or list(graph.names) == list(range(first, first + graph.n)):
        return []
    return [f"vertex names are lost: {format} numbers the vertices from {first}, in their present order"]


def _output_format(format: str | None, path: PathLike) -> str:
    if (name := _named_format(format, path)) is None and suffix_of(path) in _FOREIGN_SUFFIXES:
        raise ValueError(f"{path}: cannot write {suffix_of(path)} files; the formats are {', '.join(FORMATS)}")
    return name or "dimacs"


def numbered_for(graph: Graph, path: PathLike, *, format: str | None = None) -> Graph:
    """The graph with its vertices numbered as they will be in a file, so that a solution can refer to them.

    >>> edge = Graph.from_edges(2, [(0, 1)])
    >>> numbered_for(edge, "g.g6").names, numbered_for(edge, "g.col").names, numbered_for(edge, "g.csv").names
    (range(0, 2), range(1, 3), range(1, 3))
    """
    first = 0 if _FORMATS[_output_format(format, path)].first == 0 else 1
    return Graph(graph.rows, names=range(first, first + graph.n))


def write_graphs(graphs: Iterable[GraphLike], path: PathLike, *, format: str | None = None) -> None:
    """Write graphs to one file, as `write_graph` does. Only graph6 and sparse6 hold more than one."""
    kind = _FORMATS[name := _output_format(format, path)]
    losses: dict[str, None] = {}
    with created(path) as stream:
        for count, graph in enumerate(map(as_graph, graphs)):
            if count and kind.read is not nauty.read:
                raise ValueError(f"there are several graphs, and {name} holds only one: write graph6 or sparse6")
            kind.write(graph, stream)
            losses |= dict.fromkeys(_losses(graph, name))
    warn(losses)


def write_graph(graph: GraphLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a graph, whole or not at all, with an `InputWarning` if the format loses its names or isolated vertices.

    Time is linear in the file and the bit matrix, and little more memory is needed.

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
