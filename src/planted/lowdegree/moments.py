"""The moments E[Y^α], with Y = (edge − p)/√(p(1 − p)). At p = 1/2 that is +1 on an edge and −1 elsewhere."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, cast

from planted.lowdegree.contraction import BlockContraction, Contraction, LabelContraction
from planted.lowdegree.nulls import deviation, forced_sign, null_p_of
from planted.lowdegree.statements import statement_for_all_q, statement_of
from planted.lowdegree.surds import Exact, Surd
from planted.lowdegree.symbolic import RationalFunction, product
from planted.models import BlockModel, LabelModel, Model
from planted.models.cliques import DisjointCliques
from planted.shapes import Shape, ShapeLike, as_shape

_label_contraction = lru_cache(maxsize=8)(LabelContraction)
_block_contraction = lru_cache(maxsize=2)(BlockContraction)


def require_moments(model: Model) -> None:
    """Raise unless `model` has exact moments."""
    if not isinstance(model, Model):
        raise TypeError(f"model must be a model, such as QuietColoring(n, q), got {model!r}")
    if not isinstance(model, LabelModel | BlockModel | DisjointCliques):
        raise ValueError(
            f"{type(model).__name__} has dependent edges, so it has no exact moments; "
            "sample it and measure its shapes with `detect`"
        )


class LabelMeans(NamedTuple):
    """Given its labels, a pair's edge − p has the mean ``scale * means[agreement]``.

    Taking out the scale lets models that differ only in strength, such as `corrected` at every p, share their work.
    """

    sizes: tuple[RationalFunction, ...]
    means: tuple[RationalFunction, ...]
    scale: Fraction

    @property
    def only_within_classes(self) -> bool:
        """Whether a label has one coordinate, and pairs that differ in it are as in G(n, p)."""
        return len(self.sizes) == 1 and self.means[0] == 0

    @property
    def contraction(self) -> LabelContraction:
        """The same object for all models that differ only in n, in a symbolic q, or in the scale."""
        return _label_contraction(self.sizes, self.means)

    def mean_product(self, shape: Shape) -> RationalFunction:
        """The mean product of `means` over a shape. All labels are alike, so it is a product over the blocks."""
        if self.only_within_classes:
            return self.means[1] ** shape.degree / self.sizes[0] ** (shape.vertices - len(shape.components))
        sums = self.contraction
        return product(
            RationalFunction(sums.total(block.edges), sums.edge_scale**block.degree * sums.vertex_scale**block.vertices)
            for block in shape.blocks
        )


def label_means(model: LabelModel, p: Fraction) -> LabelMeans:
    """A label model's table, centered at `p`."""
    sizes, chances = statement_of(model)
    scale = next((mean.leading for chance in reversed(chances) if (mean := chance - p) != 0), Fraction(1))
    return LabelMeans(sizes, tuple((chance - p) / scale for chance in chances), scale)


def contraction_of(model: LabelModel | BlockModel, p: Fraction) -> tuple[Contraction, Fraction]:
    """The contraction of edge − p, and the scale by which each of its edges must be multiplied."""
    if isinstance(model, BlockModel):
        return _block_contraction(model.matrix, model.weights, p), Fraction(1)
    centered = label_means(model, p)
    return centered.contraction, centered.scale


def placements(count: int, size: int) -> Callable[[Iterable[int]], int]:
    """A function that counts the ways to seat groups of given sizes, each in one of `count` cliques of `size`."""
    known: dict[tuple[int, ...], int] = {(): 1}

    def ways(groups: tuple[int, ...]) -> int:
        if (found := known.get(groups)) is not None:
            return found
        smallest, others = groups[0], groups[1:]
        if groups[-1] > size:
            found = 0
        elif smallest == 1:
            found = (count * size - sum(others)) * ways(others)
        else:  # Its last member takes any other seat in its clique, less those of each group that shares the clique.
            found = (size - smallest + 1) * ways((smallest - 1, *others))
            for group in set(others):
                at = others.index(group)
                merged = sorted((*others[:at], *others[at + 1 :], smallest - 1 + group))
                found -= others.count(group) * group * ways(tuple(merged))
        known[groups] = found
        return found

    return lambda groups: ways(tuple(sorted(groups)))


def _block_moment(sums: Contraction, shape: Shape) -> Fraction:
    return Fraction(sums.total(shape.edges), sums.edge_scale**shape.degree * sums.vertex_scale**shape.vertices)


def _clique_moment(n: int, ways: Callable[[Iterable[int]], int], shape: Shape) -> Fraction:
    if shape.vertices > n:
        raise ValueError(f"a shape of {shape.vertices} vertices has no copy in a graph of n={n}")
    return Fraction(ways(part.vertices for part in shape.components), math.perm(n, shape.vertices))


def moments_of(model: Model, p: Fraction) -> Callable[[Shape], Exact]:
    """`moment` for many shapes, on checked arguments: the model is read once."""
    if isinstance(model, LabelModel):
        centered, q = label_means(model, p), model.q
        unit = centered.scale / deviation(p)
        return lambda shape: unit**shape.degree * centered.mean_product(shape)(q)
    if isinstance(model, BlockModel):
        sums = contraction_of(model, p)[0]
        return lambda shape: _block_moment(sums, shape) / deviation(p) ** shape.degree
    ways, sign = placements(*cast(DisjointCliques, model).layout), forced_sign(p, cliques=True)
    return lambda shape: sign**shape.degree * _clique_moment(model.n, ways, shape)


def moment(model: Model, shape: ShapeLike, *, null_p: float | Fraction | None = None) -> Exact:
    """The exact E[Y^α] for one copy α of `shape`: λ_α of Section 5.2, and c_α of Proposition 4.2.

    The mean of a signed count is this times ``shape.copies(n)``. The cost is exponential only in the shape's
    treewidth: about a millisecond to 14 edges.

    Parameters
    ----------
    model : Model
        Any model whose edges are independent given its labels.
    shape : Shape, name or list of edges
    null_p : number, optional
        The p in Y = (edge − p)/√(p(1 − p)). By default it is the model's `p`, a block model's mean density, or 1/2.

    Returns
    -------
    Fraction or Surd
        A `Surd` only if the shape has an odd number of edges and √(p(1 − p)) is irrational.

    Examples
    --------
    >>> from planted.models import CorrectedColoring, QuietColoring
    >>> moment(QuietColoring(100, 4), "triangle"), moment(CorrectedColoring(100, 4, p=0.25), "triangle")
    (Fraction(-19, 256), -1/81*sqrt(3))
    """
    require_moments(model)
    return moments_of(model, null_p_of(model, null_p))(as_shape(shape))


def symbolic_moment(
    model: Model, shape: ShapeLike, *, null_p: float | Fraction | None = None
) -> RationalFunction | Surd:
    """`moment` as a function of q, for a `LabelModel` whose table is a rational function of q.

    Examples
    --------
    >>> from planted.models import CorrectedColoring
    >>> symbolic_moment(CorrectedColoring(100, 4), "diamond")
    (-q + 2)/(q - 1)**4
    """
    require_moments(model)
    if not isinstance(model, LabelModel) or statement_for_all_q(model) is None:
        raise ValueError(f"{type(model).__name__} is not a label model whose table is a rational function of q")
    p, shape = null_p_of(model, null_p), as_shape(shape)
    centered = label_means(model, p)
    return (centered.scale / deviation(p)) ** shape.degree * centered.mean_product(shape)
