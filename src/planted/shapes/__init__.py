"""Small graphs up to isomorphism."""

from planted.shapes.catalog import all_shapes, block_shapes, connected_shapes
from planted.shapes.shape import SHAPE_NAMES, Shape, ShapeLike, as_shape, disjoint_union

__all__ = [
    "SHAPE_NAMES",
    "Shape",
    "ShapeLike",
    "all_shapes",
    "as_shape",
    "block_shapes",
    "connected_shapes",
    "disjoint_union",
]
