"""Graph and solution files. docs/formats.md describes them."""

from planted.formats.graphs import read_graph, read_graphs, write_graph, write_graphs
from planted.formats.kinds import FORMATS
from planted.formats.matching import StatedSolution
from planted.formats.solution_reading import read_solution
from planted.formats.solution_writing import write_solution
from planted.formats.source import FormatError
from planted.formats.summary import Summary, summarize
from planted.graph.notes import InputWarning

__all__ = [
    "FORMATS",
    "FormatError",
    "InputWarning",
    "StatedSolution",
    "Summary",
    "read_graph",
    "read_graphs",
    "read_solution",
    "summarize",
    "write_graph",
    "write_graphs",
    "write_solution",
]
