"""The graph of an adjacency matrix that comes as batches of entries."""

from collections.abc import Hashable, Sequence

import numpy as np

from planted.graph.assembly import Assembly, has_weights
from planted.graph.notes import counted, matrix_notes
from planted.graph.packed import Graph
from planted.runtime.jit import Array


class Entries:
    """An adjacency matrix of `n` vertices, in memory linear in its entries that are not zero."""

    def __init__(self, n: int) -> None:
        self._assembly = Assembly(n)
        self._weighted = self._negative = False
        self._only_signs = True
        self._zeros = 0

    def add(self, rows: Array, columns: Array, values: Array | None = None) -> None:
        """Add entries, of 1 unless `values` are given. The caller checks the range of their positions."""
        if values is not None:
            self._weighted |= has_weights(values)
            off_diagonal = values[rows != columns]
            self._negative |= bool((off_diagonal == -1).any())
            self._only_signs &= bool(((off_diagonal == 1) | (off_diagonal == -1)).all())
            self._zeros += int(np.count_nonzero(off_diagonal == 0))
            rows, columns = rows[values != 0], columns[values != 0]
        self._assembly.add(np.column_stack((rows, columns)))

    def add_row(self, row: int, values: Array, first: int = 0) -> None:
        """Add a row of a dense matrix, from column `first` on."""
        columns = np.flatnonzero(values)
        self.add(np.full(columns.size, row), columns + first, values[columns])

    def graph(self, names: Sequence[Hashable] | None = None, *, one_sided: bool = False) -> Graph:
        """The graph, with its notes. With `one_sided`, a matrix that holds each edge only once needs no note."""
        graph = Graph(self._assembly.finish(), names=names)
        edges = graph.edge_count
        if self._negative and self._only_signs and graph.density == 1:
            raise ValueError("the matrix is all 1 and -1, so that every pair would be an edge: pass `matrix > 0`")
        asymmetric = self._assembly.listed not in (2 * edges, edges if one_sided else 2 * edges)
        notes = matrix_notes(loops=self._assembly.loops, asymmetric=asymmetric, weighted=self._weighted)
        if self._zeros:
            notes.append(f"dropped {counted(self._zeros, 'stored zero')}: an entry of 0 is no edge")
        graph.notes = tuple(notes)
        return graph
