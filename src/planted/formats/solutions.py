"""Reading and writing solutions."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from planted.graph import Graph
from planted.graph.partitions import class_count
from planted.runtime.files import PathLike, replacing
from planted.runtime.jit import Array


@dataclass(frozen=True)
class Solution:
    """Classes of vertices as a file states them: one label a vertex, from 0, and −1 for no class."""

    labels: Array


def read_solution(path: PathLike, graph: Graph) -> Solution:
    """Read a DIMACS solution."""
    labels = np.full(graph.n, -1, np.int64)
    for line in map(str.split, Path(path).read_text().splitlines()):
        if line[:1] == ["l"]:
            labels[int(line[1]) - 1] = int(line[2]) - 1
    return Solution(labels)


def write_solution(labels: Array, path: PathLike, *, graph: Graph | None = None, cliques: bool = False) -> None:
    """Write a DIMACS solution."""
    lines = [f"l {v + 1} {label + 1}\n" for v, label in enumerate(labels.tolist()) if label >= 0]
    with replacing(path) as stream:
        stream.write(f"s col {class_count(labels)}\n{''.join(lines)}".encode())
