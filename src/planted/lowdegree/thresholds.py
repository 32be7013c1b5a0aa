"""Where a model turns loud, and the shapes that give it away."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, cast

from planted.lowdegree.advantage import out_of_reach, require_two_plantings
from planted.lowdegree.contraction import MAX_STATES
from planted.lowdegree.moments import LabelMeans, label_means, moments_of, require_moments
from planted.lowdegree.nulls import HALF, forced_sign, null_name, null_p_of, own_p
from planted.lowdegree.plans import plan_for
from planted.lowdegree.results import Contribution, ranked
from planted.lowdegree.statements import depends_on_n, statement_for_all_q
from planted.lowdegree.symbolic import SYMBOL, RationalFunction, product
from planted.lowdegree.weights import Recursion
from planted.models import BlockModel, ErdosRenyi, LabelModel, Model, MultipleCliques, PartialCliques, PlantedClique
from planted.models.registry import model_class
from planted.runtime.arguments import as_integer
from planted.shapes import Shape, block_shapes, catalog, connected_shapes

_EXAMPLE_N, _EXAMPLE_CLASSES = 10**12, 720720
_USUAL_VERTICES, _MOST_VERTICES = 5, 6


@dataclass(frozen=True)
class ShapeThreshold:
    """One shape's own exponent, and the leading term of what its copies add to Adv², as text."""

    shape: Shape
    exponent: Fraction | float
    term: str


@dataclass(frozen=True)
class Threshold:
    """Where Adv² of constant degree passes from near 1 (quiet) to unbounded (loud).

    Attributes
    ----------
    exponent : Fraction or None
        The threshold is at n to this power. It is ``math.inf`` if the model is loud for every q, and None if no shape
        that was examined is ever loud, or if the model was taken at its sizes.
    shapes : tuple of str
        The names of the connected shapes that give it away, ties included.
    statement : str
        The threshold in words, with the side on which the model is loud.
    examined : str
        The range of shapes that was examined.
    complete : bool
        Whether it is proved that no shape outside that range is louder.
    ranking : tuple of ShapeThreshold
        The shapes examined whose moments are not zero, loudest first.
    contributions : tuple of Contribution
        Where the model was given with its sizes: the connected shapes, by what they add there.
    null : str
        The name of the null model.
    """

    exponent: Fraction | float | None
    shapes: tuple[str, ...]
    statement: str
    examined: str
    complete: bool
    ranking: tuple[ShapeThreshold, ...] = ()
    contributions: tuple[Contribution, ...] = ()
    null: str = ""

    @property
    def meaning(self) -> str:
        """What a threshold does and does not show, in plain words."""
        return (
            "Loud means that the count of some small subgraph, a shape, adds more and more to the squared advantage "
            "(Adv²) as n grows. That suggests a test, but does not prove that one exists. Where no shape is loud, "
            "the advantage at constant degree stays near 1, which is evidence of hardness."
        )

    def __repr__(self) -> str:
        shapes = ", ".join(self.shapes[:4]) + ", ..." * (len(self.shapes) > 4)
        null = "" if self.null == null_name(HALF) else f"; against {self.null}"
        return f"Threshold({self.statement}{shapes and f': {shapes}'}{null})"


def _blocks_on(vertices: int) -> list[Shape]:
    return block_shapes(math.comb(vertices, 2), vertices=vertices)


def _examined_blocks(vertices: int) -> str:
    return f"the edge and all {len(_blocks_on(vertices)) - 1} 2-connected shapes on up to {vertices} vertices"


def _from_decay(shape: Shape, weight: RationalFunction, strength: Fraction, gap: str = "") -> ShapeThreshold:
    """A weight of c/q^d adds strength^e c² n^v / (|Aut| q^2d), which is unbounded for q below n^(v/2d)."""
    factor, power = strength**shape.degree * weight.leading**2 / shape.automorphisms, -2 * weight.degree
    term = f"{f'{factor} ' if factor != 1 else ''}{gap}n^{shape.vertices}{f'/q^{power}' if power else ''}"
    return ShapeThreshold(shape, Fraction(shape.vertices, power) if power > 0 else math.inf, term)


def _loudest_possible(centered: LabelMeans, vertices: int) -> Fraction | float:
    """No shape on `vertices` or more vertices has a larger exponent.

    As in equation 8, a spanning tree gives |λ| ≤ (E|W|)^(v − 1), where W is an edge's mean given its labels.
    """
    decays = [
        sum(size.degree for i, size in enumerate(centered.sizes) if agreement >> i & 1) - mean.degree
        for agreement, mean in enumerate(centered.means)
        if mean != 0
    ]
    if not decays:
        return -math.inf
    return Fraction(vertices, 2 * min(decays) * (vertices - 1)) if min(decays) > 0 else math.inf


def _in_classes(model: LabelModel, p: Fraction) -> Threshold:
    """Blocks suffice: a shape with a cut vertex is strictly quieter than its loudest block."""
    centered, ranking, complete, examined = label_means(model, p), [], False, 0
    strength = centered.scale**2 / (p * (1 - p))
    for vertices in range(2, _MOST_VERTICES + 1):
        if (complete and vertices > _USUAL_VERTICES) or centered.contraction.states(vertices) > MAX_STATES / 10:
            break
        moments = [(block, centered.mean_product(block)) for block in _blocks_on(vertices) if block.vertices > examined]
        ranking += [_from_decay(block, mean, strength) for block, mean in moments if mean != 0]
        best = max((item.exponent for item in ranking), default=0)
        complete, examined = best == math.inf or _loudest_possible(centered, vertices + 1) < best, vertices
    if not ranking:
        return Threshold(None, (), "no shape examined is ever loud", _examined_blocks(examined), complete)
    ranking.sort(key=lambda item: item.exponent, reverse=True)
    shapes = tuple(item.shape.name for item in ranking if item.exponent == best)
    words = "loud for every q" if best == math.inf else f"loud for q below n{'' if best == 1 else f'^({best})'}"
    return Threshold(best, shapes, words, _examined_blocks(examined), complete, tuple(ranking))


def _between_plantings(strength: Fraction) -> Threshold:
    """The weights w go as ℓ^m/q^d. Taking ℓ = 1 shows d, and then taking q = t² and ℓ = t shows m."""
    fixed, growing = Recursion(SYMBOL, SYMBOL + 1), Recursion(SYMBOL**2, SYMBOL**2 + SYMBOL)
    found = []
    for block in _blocks_on(_USUAL_VERTICES):
        weight = fixed.weight(block)
        power = growing.weight(block).degree - 2 * weight.degree
        item = _from_decay(block, weight, strength, f"ℓ^{2 * power} ")
        found.append(((item.exponent, Fraction(power, -weight.degree)), item))
    found.sort(key=lambda pair: pair[0], reverse=True)
    exponent, gap_exponent = best = found[0][0]
    left = 1 / Fraction(exponent)
    words = f"loud for q^{left} below {'ℓ' if gap_exponent * left == 1 else f'ℓ^({gap_exponent * left})'}n"
    shapes = tuple(item.shape.name for key, item in found if key == best)
    # Lemma 4.7 holds every shape to this threshold, and Theorem 2.9 shows that the edge attains it.
    return Threshold(exponent, shapes, words, _examined_blocks(_USUAL_VERTICES), True, tuple(item for _, item in found))


def _in_clique_size(degree: int, p: Fraction) -> Threshold:
    """λ is (k)_v/(n)_v, so a shape adds n^v k^2d / (|Aut| n^2d), where d is the degree of a falling factorial."""
    ranking = []
    for shape in connected_shapes(degree):
        power = 2 * product(SYMBOL - i for i in range(shape.vertices)).degree
        term = f"{((1 - p) / p) ** shape.degree / shape.automorphisms} k^{power}/n^{power - shape.vertices}"
        ranking.append(ShapeThreshold(shape, 1 - Fraction(shape.vertices, power), term))
    best = min(item.exponent for item in ranking)
    shapes = tuple(item.shape.name for item in ranking if item.exponent == best)
    words = f"loud for k above n^({best}){', where all shapes tie' * (len(shapes) == len(ranking))}"
    return Threshold(best, shapes, words, _examined_connected(degree), True, tuple(ranking))


def _examined_connected(degree: int) -> str:
    return f"all connected shapes with up to {degree} edge{'s' * (degree != 1)}"


def _obstacle(model: Model) -> str | None:
    """Why no exponent can be derived, if none can."""
    if not isinstance(model, LabelModel):
        return "has no single exponent"
    if statement_for_all_q(model) is None:
        return "has a table that is not a rational function of q, so no exponent is derived"
    return "has a table that depends on n, so no exponent is derived" if depends_on_n(model) else None


def _at_sizes(contributions: tuple[Contribution, ...], degree: int, obstacle: str) -> Threshold:
    if not contributions:
        words = f"it {obstacle}; no shape examined adds anything"
        return Threshold(None, (), words, _examined_connected(degree), False)
    most = contributions[0].value
    shapes = tuple(item.shape.name for item in contributions if item.value == most)
    words = f"it {obstacle}; at these sizes the loudest shape adds {'more than' if most > 1 else 'at most'} 1 to Adv²"
    return Threshold(None, shapes, words, _examined_connected(degree), False)


def _example(kind: type[Model]) -> Model:
    """An instance that stands for the whole family."""
    if issubclass(kind, PartialCliques | BlockModel):
        raise ValueError(f"{kind.__name__} has no single exponent: give its sizes, and its shapes are ranked there")
    sizes = (_EXAMPLE_N,) if kind is ErdosRenyi else (_EXAMPLE_N, _EXAMPLE_CLASSES)
    return kind(*sizes)


def _family(model: Model | type[Model] | str, p: float | None) -> tuple[Model, bool]:
    """An instance, and whether its sizes are the caller's."""
    kind = model_class(model) if isinstance(model, str) else model
    instance, sized = (_example(kind), False) if isinstance(kind, type) else (kind, True)
    require_moments(instance)
    if p is None or p == own_p(instance):
        return instance, sized
    if not hasattr(instance, "p"):
        raise ValueError(f"{type(instance).__name__} has no parameter p, got p={p}")
    return replace(cast(Any, instance), p=p), sized


def threshold(
    model: Model | type[Model] | str,
    *,
    versus: bool = False,
    degree: int = 6,
    p: float | None = None,
    null_p: float | Fraction | None = None,
) -> Threshold:
    """Derive the power of n at which a model can be told from G(n, p), and the small subgraphs that tell it.

    The model is called loud for q below that power, or k above it: there the advantage grows with n.

    For the paper's colorings these are the thresholds of Section 2.2.2, and with `versus` that of Theorems 2.9 and
    2.10. `PartialCliques` and a `BlockModel` have no single exponent, so their shapes are ranked at their sizes; so
    are those of a label model whose table depends on n, or is not a rational function of q. A model's other
    parameters are held fixed as n grows. It takes a fraction of a second.

    Parameters
    ----------
    model : Model, or its class or name
        A model with its sizes also has its shapes ranked at those sizes.
    versus : bool
        Compare q classes with q + ℓ. The exponent is then that of q for constant ℓ.
    degree : int
        The most edges of a shape ranked at given sizes, or examined for `PlantedClique`.
    p : float, optional
        The model's p, for a model that is given by its class or name.
    null_p : number, optional
        The p of the null G(n, p), as in `advantage_squared`.

    Examples
    --------
    >>> threshold("quiet")
    Threshold(loud for q below n^(2/3): 4-cycle, K4)
    >>> threshold("cliques", versus=True)
    Threshold(loud for q^2 below ℓn: edge; against the same model with q + ℓ classes)
    """
    instance, sized = _family(model, p)
    degree, center = as_integer(degree, "the degree D", 1), null_p_of(instance, null_p)
    if versus:
        require_two_plantings(instance, null_p)
        strength = forced_sign(center, cliques=isinstance(instance, MultipleCliques)) ** 2
        return replace(_between_plantings(strength), null="the same model with q + ℓ classes")
    plan = plan_for(instance, center)
    if degree > catalog.MAX_DEGREE or (sized and not plan.reaches(degree)):
        raise out_of_reach(degree, "ranking shapes", min(catalog.MAX_DEGREE, plan.largest_degree()))
    shapes = connected_shapes(degree, vertices=instance.n) if sized else []
    contributions = ranked(shapes, instance.n, moments_of(instance, center))
    if isinstance(instance, ErdosRenyi):
        result = Threshold(None, (), "never loud: it is the null itself", "every shape", True)
    elif isinstance(instance, PlantedClique):
        result = _in_clique_size(degree, center)
    elif not (obstacle := _obstacle(instance)):
        result = _in_classes(cast(LabelModel, instance), center)
    elif sized:
        result = _at_sizes(contributions, degree, obstacle)
    else:
        raise ValueError(f"{type(instance).__name__} {obstacle}: give its sizes, and its shapes are ranked there")
    return replace(result, contributions=contributions, null=null_name(center))
