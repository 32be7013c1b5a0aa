"""Graph and solution files."""

from planted.formats.graphs import read_graph, read_graphs, write_graph
from planted.formats.solutions import Solution, read_solution, write_solution

__all__ = ["Solution", "read_graph", "read_graphs", "read_solution", "write_graph", "write_solution"]
