"""pandas frames as graphs, by the rules of `planted.graph.tables`."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from planted.graph import tables
from planted.graph.assembly import Assembly, pack_matrix
from planted.graph.cells import NUMBER, clean, entry_in, name_in, shown, whole_number
from planted.graph.columns import end_columns, is_untitled
from planted.graph.notes import loop_notes, repeat_notes
from planted.graph.packed import Graph
from planted.runtime.jit import Array

_SAMPLE_CELLS = 1 << 16
_EXACT_FLOATS = 2**53
_TITLE_THEM = "if each row is an edge, title the columns of its ends source and target"


def _text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else clean(str(value))


def _sample(frame: Any) -> list[list[str]]:
    """The titles and first rows of a frame as the rules see a file, with the index as an untitled first column."""
    head = frame.iloc[: min(tables.SAMPLE_ROWS, max(3, _SAMPLE_CELLS // max(1, frame.shape[1])))]
    rows = [["", *map(_text, frame.columns)]]
    for label, cells in zip(head.index, head.to_numpy(object, na_value="").tolist(), strict=True):
        rows.append(row := [_text(label), *map(_text, cells)])
        while len(row) > 1 and not row[-1]:
            row.pop()
    return rows


def _numbers(frame: Any) -> Array:
    """The entries of a frame, or of one of its columns, with NaN for missing ones and for other text."""
    if (values := frame.to_numpy()).dtype.kind in "biufc":
        return values
    try:
        return frame.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        return np.array([entry_in(str(value)) for value in values.flat], float).reshape(values.shape)


def _from_matrix(frame: Any, sample: list[list[str]]) -> Graph:
    """The graph of a frame whose index labels the rows, or only numbers them."""
    titles, labels = ([name_in(_text(name)) for name in side] for side in (frame.columns, frame.index))
    if len(labels) != len(titles) or len(set(titles)) < len(titles):
        raise ValueError(f"an adjacency matrix must have one row for each distinct title, got shape {frame.shape}")
    names = list(frame.columns)
    if set(labels) == set(titles):
        row_of = {label: at for at, label in enumerate(labels)}
        frame = frame.iloc[[row_of[title] for title in titles]]
        if any(isinstance(name, str) for name in names):
            names = list(frame.index)  # read_csv gives numbers back in the index, and only text in the titles.
    elif not all(row[0].isdecimal() for row in sample[1:]):
        names = list(frame.index)
    rows, notes = pack_matrix(_numbers(frame))
    graph = Graph(rows, names=names, notes=notes)
    tables.check_totals(graph, names)
    return graph


def _as_matrix(frame: Any) -> Graph | None:
    """The graph of a frame that is an adjacency matrix, with its labels in the index or in the first column."""
    if frame.shape[1] == len(frame) + 1 > 1:
        frame = frame.set_axis(frame.iloc[:, 0].tolist()).iloc[:, 1:]
    if not frame.shape[1] == len(frame) > 0:
        return None
    sample = _sample(frame)
    whole, default_titles = len(sample) > len(frame), list(frame.columns) == list(range(len(frame)))
    if tables.matrix_form(sample, whole=whole) or (default_titles and tables.matrix_form(sample[1:], whole=whole)):
        return _from_matrix(frame, sample)
    if default_titles and len(frame) > 2 and list(frame.index) == list(frame.columns):
        raise ValueError(
            f"this frame may be an edge table or an adjacency matrix: {_TITLE_THEM}; or else pass frame.to_numpy()"
        )
    return None


def _untitled_ends(titles: list[str], rows: list[list[str]]) -> tuple[int, int]:
    """The two columns of the ends, counting the index as column 0, unless something says that there are none."""
    first = tables.index_columns(titles, [["0", *row[1:]] for row in rows]) or 1
    labels_numbers = not any(NUMBER.fullmatch(row[0]) or None in map(entry_in, row[1:]) for row in rows)
    start = 0 if labels_numbers else first
    if is_untitled(titles[first]) and titles[first]:
        raise ValueError(f"the frame's first column has no title, and holds no row numbers: {_TITLE_THEM}")
    if found := tables.objection([row[start:] for row in rows], titles[start:]):
        raise ValueError(f"{found.cause}; {_TITLE_THEM}" if found.ends else found.cause)
    return first, first + 1


def _merged(names: list[Hashable]) -> tuple[Array, list[Hashable], list[str]]:
    """Merge names that a file could not tell apart, such as 1 and "1". Returns new positions, names and a note."""
    numbers = {name for name in names if not isinstance(name, str)}
    kept: dict[Hashable, Hashable] = {}
    keys = []
    for name in names:
        key: Hashable = clean(name) if isinstance(name, str) else name
        if isinstance(key, str) and (number := whole_number(key)) is not None and number in numbers:
            key = number
        kept.setdefault(key, key if key in numbers else name)
        keys.append(key)
    position = {key: v for v, key in enumerate(kept)}
    twins = (f"{name!r} is taken as {kept[key]!r}" for name, key in zip(names, keys, strict=True) if name != kept[key])
    notes = (
        [f"{next(twins)}: names that differ only in type or in blanks are one vertex"] if len(kept) < len(names) else []
    )
    return np.array([position[key] for key in keys], np.int64), list(kept.values()), notes


def _ends(frame: Any, columns: list[Any]) -> tuple[Array, list[Hashable], list[str]]:
    """The positions u, v, u, v, ... of the ends in two columns; the names of the vertices; and notes."""
    import pandas

    for column in columns:
        if (missing := column.isna().to_numpy()).any():
            raise ValueError(f"row {frame.index[missing.argmax()]} of the edge table lacks a vertex")
        if column.dtype.kind == "f" and (column.abs() >= _EXACT_FLOATS).any():
            raise ValueError(
                f"the column {column.name!r} holds floats too large to tell ids apart: read it as integers"
            )
    numeric = all(column.dtype.kind in "iuf" for column in columns)
    # NumPy's common type for two kinds of number may be float64, which merges large integers.
    if columns[0].dtype.kind != columns[1].dtype.kind and not (
        numeric and all(abs(c).max() < _EXACT_FLOATS for c in columns)
    ):
        columns = [column.astype(object) for column in columns]
    ends = pandas.concat(columns, ignore_index=True)
    codes, distinct = pandas.factorize(ends.iloc[np.arange(len(ends)).reshape(2, -1).T.ravel()], sort=numeric)
    if numeric:
        return codes, distinct.tolist(), []
    positions, names, notes = _merged(distinct.tolist())
    return positions[codes], names, notes


def _check_titles(titles: list[Any], names: list[Hashable]) -> None:
    """Refuse a frame whose titles are its first edge, as when ``read_csv`` is given a file without a header."""
    if titles == ["0", "1"] or not all(isinstance(title, str) for title in titles):
        return
    if any(map(NUMBER.fullmatch, titles)) or not set(titles).isdisjoint(names):
        cause = f"the titles {shown(titles[0])} and {shown(titles[1])} may be the first edge"
        raise ValueError(f"{cause}: read the file with header=None; or, if they are not, call them source and target")


def _from_edge_table(frame: Any) -> Graph:
    if frame.shape[1] < 2:
        raise ValueError(f"an edge table needs two columns, got {list(frame.columns)}")
    titles, *rows = _sample(frame)
    titled = end_columns(titles, doubtful=True)
    at = titled or _untitled_ends(titles, rows)
    columns = [frame.iloc[:, column - 1] for column in at]
    ends, names, notes = _ends(frame, columns)
    if not titled and at[0] == 1:
        _check_titles([column.name for column in columns], names)
    assembly = Assembly(len(names))
    assembly.add(ends)
    graph = Graph(assembly.finish(), names=names)
    if (weights := tables.weight_column(rows, titles, at)) is not None:
        zeros = (np.nan_to_num(_numbers(frame.iloc[:, weights - 1])) == 0) & (ends[::2] != ends[1::2])
        if doubt := tables.doubt_about_zeros(graph, assembly.listed, int(zeros.sum())):
            raise ValueError(f"{doubt}: pass an adjacency matrix if it means none, or only the two columns of the ends")
    notes += loop_notes(assembly.loops) + repeat_notes(assembly.listed, graph.edge_count)
    if sum(not is_untitled(title) for title in titles) > 2:
        first, second = (column.name for column in columns)
        notes.append(f"each row is an edge between {first!r} and {second!r}: weights and other columns are ignored")
    graph.notes = tuple(notes)
    return graph


def from_frame(frame: Any) -> Graph:
    """The graph of an adjacency matrix or an edge table, with its notes and no warning."""
    graph = _as_matrix(frame)
    return _from_edge_table(frame) if graph is None else graph
