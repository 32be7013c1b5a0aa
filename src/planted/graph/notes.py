"""Telling the user what was dropped or assumed in making a simple undirected graph of their data."""

import warnings
from collections.abc import Iterable


class InputWarning(UserWarning):
    """Something was dropped or assumed in reading, converting or writing a graph."""


def warn(notes: Iterable[str]) -> None:
    """Issue each note as an `InputWarning`."""
    for note in notes:
        warnings.warn(note, InputWarning, stacklevel=3)


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """A number with its noun.

    >>> counted(1, "loop"), counted(2000, "vertex", "vertices")
    ('1 loop', '2,000 vertices')
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def size_text(vertices: int, edges: int) -> str:
    """The size of a graph in words."""
    return f"{counted(vertices, 'vertex', 'vertices')}, {counted(edges, 'edge')}"


def loop_notes(loops: int) -> list[str]:
    """The note on self-loops, if there are any."""
    return [f"dropped {counted(loops, 'self-loop')}"] if loops else []


def repeat_notes(listed: int, edges: int) -> list[str]:
    """The note on `listed` pairs that make `edges` edges. Listing every edge once, or every edge twice, needs none."""
    if listed in (edges, 2 * edges):
        return []
    return [f"merged {counted(listed - edges, 'repeated or reversed edge')}: direction is ignored"]


def matrix_notes(*, loops: int, asymmetric: bool, weighted: bool) -> list[str]:
    """The notes on an adjacency matrix."""
    notes = loop_notes(loops)
    if asymmetric:
        notes.append("the matrix is not symmetric: direction is ignored, and an entry on either side makes an edge")
    if weighted:
        notes.append("weights are ignored: every entry that is not zero is an edge")
    return notes
