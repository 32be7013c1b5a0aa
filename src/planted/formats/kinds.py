"""The formats of graph files, and how one is told from another."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from planted.formats import dimacs, edge_lists, konect, markup, matrices, matrix_tables, metis, nauty
from planted.formats.source import Source, suffix_of
from planted.graph import Graph
from planted.runtime.files import PathLike


class Kind(NamedTuple):
    """A format. `first` is the number of its first vertex, or None where vertices keep their names."""

    suffixes: str
    read: Callable[[Source], Iterator[Graph]]
    write: Callable[[Graph, BinaryIO], None] | None = None
    first: int | None = None


KINDS = {
    "dimacs": Kind(".col .clq .dimacs", dimacs.read_ascii, dimacs.write_ascii, 1),
    "dimacs-binary": Kind(".b", dimacs.read_binary, dimacs.write_binary, 1),
    "graph6": Kind(".g6 .graph6", nauty.read, nauty.write_graph6, 0),
    "sparse6": Kind(".s6 .sparse6", nauty.read, nauty.write_sparse6, 0),
    "mtx": Kind(".mtx .mm", matrices.read_matrix_market, matrices.write_matrix_market, 1),
    "npy": Kind(".npy", matrices.read_npy, matrices.write_npy, 0),
    "edgelist": Kind(".txt .edges .edgelist .el", edge_lists.read, partial(edge_lists.write, separator=" ")),
    "csv": Kind(".csv", edge_lists.read, partial(edge_lists.write, separator=",")),
    "tsv": Kind(".tsv", edge_lists.read, partial(edge_lists.write, separator="\t")),
    "metis": Kind(".graph .metis", metis.read, metis.write, 1),
    "pace": Kind(".gr", dimacs.read_ascii, dimacs.write_pace, 1),
    "matrix": Kind("", matrix_tables.read),
    "konect": Kind("", konect.read),
    "graphml": Kind(".graphml", markup.read_graphml),
    "gml": Kind(".gml", markup.read_gml),
    "pajek": Kind(".net .paj", markup.read_pajek),
}

FORMATS = tuple(name for name, kind in KINDS.items() if kind.write)
"""The formats that are both read and written."""

READABLE = tuple(KINDS)
"""The formats that are read."""

# Other formats, which must not be mistaken for edge lists.
_UNREADABLE = ".adjlist .d6 .dot .gexf .gv .hgr .json .mat .npz .parquet .tgf .xlsx .zip .zst"
_UNWRITABLE = (
    " .7z .arrow .cnf .db .dl .feather .gt .gw .h5 .hcp .hdf5 .htm .html .jpg .lad .lg .lgl .lp .lz4 .mps .ncol .ods"
    " .opb .pdf .pickle .pkl .png .pt .rds .smt2 .sol .sqlite .svg .tar .tex .tgz .toml .tsp .wcnf .xls .xml .yaml .yml"
)

_SIGNATURES = {
    "mtx": r"(?i)\s*%+\s*matrixmarket",
    "graph6": r"\s*>>graph6<<",
    "sparse6": r"\s*>>sparse6<<",
    "konect": konect.BANNER.pattern,
    "graphml": r"(?s)\s*(?:<[?!].*)?<graphml",
    "gml": r'(?i)(?:\s*(?:#|creator "|version ).*\n)*\s*graph\s*\[\s',
    "pajek": r"(?i)(?:\s*%.*\n)*\s*\*(?:vertices|network)\b",
}
_FOREIGN = {
    "XML": r"\s*<(?:\?xml|gexf)",
    "digraph6": r"\s*>>digraph6<<",
    "JSON": r'\s*[\[{]\s*[\[{"]',
    "Graphviz": r'(?i)\s*(?:strict\s+)?(?:di)?graph\s*(?:\w*|".*")\s*\{',
    "a file of TSPLIB sections": r"(?:[ \t]*(?:[A-Z_]+[ \t]*:.*)?\n)+[ \t]*[A-Z_]+_SECTION\b",
}
_RESULT = re.compile(
    r"(?:c(?: .*)?\n)*s (?:col|clqs?|cqu|inds?) \d+\s*\n"
    r"|vertex[,\t](?:color|clique|disjoint_clique|independent_set)\s*\n"
    r'|\s*\{\s*"format":\s*"planted-'
)
_NAUTY = re.compile(r"\s*:?[?-~]+ *(\n\s*:?[?-~]+ *)*\s*$")
_DIMACS_LINE = re.compile(r"\s*(e\s+\d+\s+\d|p\s+[a-z]+\s+\d+\s+\d|p\s+edge\b)", re.IGNORECASE)


def _by_suffix(path: PathLike) -> str | None:
    return next((name for name, kind in KINDS.items() if suffix_of(path) in kind.suffixes.split()), None)


def _is_dimacs(source: Source) -> bool:
    """Whether the first line that is not a comment, however far down, is one of DIMACS. Nothing is consumed."""
    lines = []
    for line in source.lines():
        lines.append(line)
        if not dimacs.is_remark(line) or re.match(r"\s*[cC]\S", line):
            break
    source.unread(lines)
    return bool(lines and _DIMACS_LINE.match(lines[-1]))


def input_format(source: Source, path: PathLike) -> str:
    """Tell the format from a signature in the content, or else from the suffix, or else from the first lines."""
    if source.head.startswith(b"\x93NUMPY"):
        return "npy"
    if re.match(rb"[0-9]+\r?\n\s*(c\s|p\s|c\S.*\np\s)", source.head):
        return "dimacs-binary"
    source.require_text()
    opening, named = source.opening(), _by_suffix(path)
    if signed := next((name for name, signature in _SIGNATURES.items() if re.match(signature, opening)), None):
        return signed
    if any(map(dimacs.PROBLEM_LINE.match, opening.split("\n"))):
        return "dimacs"
    if _RESULT.match(opening):
        raise source.fault("this is a solution or a certificate, where a graph is needed")
    nauty_like = _NAUTY.match(opening)  # graph6 of 28 or 60 vertices can start as JSON does.
    foreign = next((name for name, signature in _FOREIGN.items() if re.match(signature, opening)), None)
    if (foreign and not nauty_like) or suffix_of(path) in _UNREADABLE.split():
        raise source.fault(f"{foreign or suffix_of(path)} is not supported: convert it to one of {', '.join(READABLE)}")
    if named not in (None, "edgelist", "metis", "pace"):
        return named
    if nauty_like:
        return "sparse6" if opening.lstrip().startswith(":") else "graph6"
    if not source.options.columns and metis.recognizes(source, suffixed=named == "metis"):
        return "metis"
    return "dimacs" if _is_dimacs(source) else "edgelist"


def output_format(format: str | None, path: PathLike) -> str:
    """The format that the user named, or else the one that the suffix stands for, or else DIMACS."""
    if format is not None and format not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, got {format!r}")
    name = format or _by_suffix(path)
    if name not in FORMATS and (name or suffix_of(path) in (_UNREADABLE + _UNWRITABLE).split()):
        raise ValueError(f"{path}: cannot write {suffix_of(path)} files; the formats are {', '.join(FORMATS)}")
    return name or "dimacs"


def check_solution_suffix(path: PathLike) -> None:
    """Refuse to write a solution under the suffix of a format that it will not have."""
    named, suffix = _by_suffix(path), suffix_of(path)
    foreign = named not in (None, "dimacs", "edgelist", "csv", "tsv") or suffix in (_UNREADABLE + _UNWRITABLE).split()
    if foreign and suffix not in (".sol", ".json"):
        raise ValueError(f"{path}: cannot write a solution as {suffix}; use .sol for DIMACS, .csv, .tsv or .json")
