"""Adjacency matrices saved as tables, with or without the names of the vertices around them."""

from collections.abc import Hashable, Iterator

import numpy as np

from planted.formats import names
from planted.formats.source import Source
from planted.formats.tables import Sample, is_comment, read_rows, take_sample
from planted.graph import Graph
from planted.graph.cells import clean, entry_in, name_in, shown
from planted.graph.entries import Entries
from planted.graph.tables import MatrixForm, check_totals, matrix_form


def _top(sample: Sample) -> int:
    """The index of the first row of a matrix, below any title, and any line with its number of vertices."""
    top, rows = sample.top, sample.rows
    return top + (len(rows) > top + 2 and rows[top].cells == [str(len(rows[top + 1].cells))])


def form_of(sample: Sample, *, certain: bool = False) -> MatrixForm | None:
    """The form of the matrix that a table is, if it is one."""
    rows = [row.cells for row in sample.rows[_top(sample) :]]
    return matrix_form(rows, whole=sample.whole, certain=certain) if rows else None


def _values(source: Source, line: int, cells: list[str], n: int) -> np.ndarray:
    while len(cells) > n and not clean(cells[-1]):
        cells.pop()
    if len(cells) != n:
        raise source.fault(f"the matrix has {n:,} columns, and this row has {len(cells):,} entries", line)
    values = np.array(list(map(entry_in, cells)), float)
    if (unknown := np.isnan(values)).any():
        cell = shown(cells[int(unknown.argmax())])
        raise source.fault(f"{cell} in the matrix may mean an edge or none: replace it by 1 or 0", line)
    return values


def _named(source: Source, texts: list[str]) -> list[Hashable]:
    vertices: list[Hashable] = list(names.as_numbers(texts) or texts)
    if "" in vertices or len(set(vertices)) < len(vertices):
        raise source.fault("the names around the matrix must all differ, and none may be blank")
    names.require_text(source, "".join(texts))
    return vertices


def read_form(source: Source, sample: Sample, form: MatrixForm) -> Graph:
    """The graph of a table that has been found to be a matrix. An empty cell is no edge."""
    top, n, entries = sample.rows[_top(sample)], form.n, Entries(form.n)
    titles = [names.unguarded(cell) for cell in top.cells[-n:]] if form.titled else []
    position = {name_in(title): v for v, title in enumerate(titles)}
    by_label = (
        form.titled
        and form.labeled
        and all(name_in(names.unguarded(row.cells[0])) in position for row in sample.rows[_top(sample) + 1 :])
    )
    labels: list[str] = []
    for line, cells in read_rows(
        source, sample.separator, lambda text, _: is_comment(text, source.options.exact_names)
    ):
        if line < top.line + form.titled or not any(map(clean, cells)):
            continue
        labels.append(label := names.unguarded(clean(cells[0])))
        if (v := position.pop(name_in(label), n) if by_label else len(labels) - 1) >= n:
            raise source.fault(f"the matrix has no column for this row, {shown(label)}, or it has the row twice", line)
        entries.add_row(v, _values(source, line, cells[form.labeled :], n))
    if len(labels) < n:
        raise source.fault(f"the matrix has {n:,} columns and {len(labels):,} rows, so it may be cut off")
    graph = entries.graph(_named(source, titles or labels) if form.titled or form.labeled else None)
    check_totals(graph, graph.names)
    return graph


def read(source: Source) -> Iterator[Graph]:
    """Yield the graph of a table that the user calls a matrix."""
    sample = take_sample(source, lambda _: False)
    if (form := form_of(sample, certain=True)) is None:
        raise source.fault("expected a square of numbers, perhaps with the same names above it and on its left")
    yield read_form(source, sample, form)
