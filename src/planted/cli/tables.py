"""Plain-text tables and paragraphs."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planted.lowdegree import Contribution, Polynomial
    from planted.shapes import Shape
    from planted.shapes.rooted import RootedShape

SHOWN = 8
"""Shapes in a printed table."""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """A blank line and then aligned columns; nothing if there are no rows."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)] if len(cells) > 1 else []


def paragraph(text: str) -> list[str]:
    """A blank line and then wrapped text."""
    return ["", *textwrap.wrap(text, 100)]


def shape_record(shape: "Shape | RootedShape", **numbers: Any) -> dict[str, Any]:
    """A shape for JSON, with `numbers` as decimal strings."""
    from planted.lowdegree import to_text

    return {"shape": shape.name, "edges": shape.edges} | {key: to_text(value) for key, value in numbers.items()}


def polynomial_record(polynomial: "Polynomial") -> list[dict[str, Any]]:
    """A polynomial's terms for JSON."""
    return [shape_record(shape, coefficient=value) for shape, value in polynomial.coefficients.items()]


def contribution_records(contributions: Sequence["Contribution"]) -> list[dict[str, Any]]:
    """Contributions for JSON."""
    return [shape_record(c.shape, copies=c.copies, weight=c.weight, contribution=c.value) for c in contributions]


def contribution_table(contributions: Sequence["Contribution"], title: str, weight: str = "moment") -> list[str]:
    """The first few contributions."""
    from planted.lowdegree import to_text

    rows = ((c.shape, to_text(c.copies, 6), to_text(c.weight, 6), to_text(c.value, 6)) for c in contributions[:SHOWN])
    return table((title, "copies", weight, "adds to Adv²"), rows)
