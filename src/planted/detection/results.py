"""What `detect` answers, and the sentence that sums it up."""

from dataclasses import dataclass

LEVEL = 0.05
"""An overall p-value below this is called evidence of structure."""

_STRONG_LEVEL = 0.001


@dataclass(frozen=True)
class ShapeTest:
    """One shape's signed count against G(n, p).

    Attributes
    ----------
    count : int or float
        As from `signed_count`: an exact int at p = 1/2.
    z : float
        The count over its standard deviation in G(n, p).
    p_value : float
        Two-sided, for this test alone. It is exact for the edge, and a cautious estimate for the other shapes.
    """

    count: int | float
    z: float
    p_value: float


@dataclass(frozen=True)
class EigenvalueTest:
    """An extreme eigenvalue of the signed adjacency matrix against G(n, p).

    Attributes
    ----------
    value : float
        An estimate, from the inside.
    edge : float
        The end of the semicircle on that side, ±2√n.
    z : float or None
        Standard deviations beyond its usual place, outward being positive. None if it is not tested.
    p_value : float or None
        One-sided, for this test alone, and an estimate.
    """

    value: float
    edge: float
    z: float | None
    p_value: float | None


@dataclass(frozen=True)
class Detection:
    """The outcome of `detect`.

    Attributes
    ----------
    p_value : float
        The least p-value times the number of tests, and at most 1.
    giveaway : str or None
        Among the tests that would each bring `p_value` below 0.05, the shape with the largest |z|, or else an
        eigenvalue. None if there is no such test.
    verdict : str
        One sentence.
    shapes : dict of str to ShapeTest
    eigenvalues : dict of str to EigenvalueTest
        Under ``"top"`` and ``"bottom"``.
    left_out : dict of str to str
        The tests that were not made, and why.
    tests : int
        The number of tests that `p_value` allows for.
    n : int
    p : float
        The null's edge probability.
    fitted : bool
        Whether `p` is the graph's own density. The edge is then no test.
    stopped_by : str or None
        ``"time_limit"`` or ``"interrupt"`` if either left a test out.
    """

    p_value: float
    giveaway: str | None
    verdict: str
    shapes: dict[str, ShapeTest]
    eigenvalues: dict[str, EigenvalueTest]
    left_out: dict[str, str]
    tests: int
    n: int
    p: float
    fitted: bool
    stopped_by: str | None

    def __repr__(self) -> str:
        return f"Detection(p_value={self.p_value:.2g}, giveaway={self.giveaway!r}, tests={self.tests})"


def sentence(null: str, p_value: float, loud: dict[str, float]) -> str:
    """The verdict, from the z-scores of the tests that speak, the giveaway first."""
    if not loud:
        return f"No test tells this graph from {null} (overall p-value {p_value:.2g})."
    (name, z), *others = loud.items()
    if name.endswith("eigenvalue"):
        cause = f"its {name} is too far out"
    else:
        cause = f"its signed {name} count is too {'high' if z > 0 else 'low'}"
    also = f"; also loud: {', '.join(name for name, _ in others)}" if others else ""
    claim = "is not" if p_value < _STRONG_LEVEL else "may not be"
    return f"This graph {claim} {null} (overall p-value {p_value:.2g}): {cause} (z = {z:,.1f}){also}."
