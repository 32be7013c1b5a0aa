"""What `detect` answers."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ShapeTest:
    """One shape's count against the null.

    Attributes
    ----------
    count : int or float
        Against G(n, p), the `signed_count`: an exact int at p = 1/2. Against the graph's degrees, the number of copies.
    z : float
        Standard deviations above the null's mean.
    p_value : float
        Two-sided, for this test alone. It is exact for the edge, and a cautious estimate for the other shapes.
    expected : float
        The null's mean count: exactly 0 for a signed count, and otherwise an estimate.
    """

    count: int | float
    z: float
    p_value: float
    expected: float = 0.0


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
        Standard deviations beyond its usual place, outward being positive, and fewer where a chance hub could explain
        it. None if it is not tested.
    p_value : float or None
        One-sided, for this test alone, and an estimate.
    """

    value: float
    edge: float
    z: float | None
    p_value: float | None


@dataclass(frozen=True)
class BetheTest:
    """An extreme eigenvalue of the scaled Bethe Hessian against the null.

    Attributes
    ----------
    value : float
        An estimate, from the inside. In a large sparse random graph it is near 1 at the top and −1 at the bottom.
    expected : float
        The null's mean value, estimated.
    z : float
        Standard deviations beyond that, outward being positive.
    p_value : float
        One-sided, for this test alone, and an estimate.
    classes_estimate : int or None
        One more than the number of eigenvalues that stand out on this side. At the bottom these are classes with few
        edges inside, as in a coloring, and at the top communities. None unless this test alone is significant.
    at_least : bool
        Whether counting stopped at `classes_estimate`, so that there may be many more.
    """

    value: float
    expected: float
    z: float
    p_value: float
    classes_estimate: int | None = None
    at_least: bool = False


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
        A sentence or two.
    shapes : dict of str to ShapeTest
    eigenvalues : dict of str to EigenvalueTest
        Under ``"top"`` and ``"bottom"``.
    left_out : dict of str to str
        The tests that were not made, and why.
    tests : int
        The number of tests that `p_value` allows for.
    n : int
    p : float
        The null's edge probability, or against the graph's degrees its density.
    fitted : bool
        Whether `p` is the graph's own density. The edge is then no test.
    stopped_by : str or None
        ``"time_limit"`` or ``"interrupt"`` if either left a test out.
    null : str
        ``"gnp"`` for G(n, p), or ``"degrees"`` for a random graph in which each vertex keeps its degree.
    bethe_hessian : dict of str to BetheTest
        Under ``"top"`` and ``"bottom"``. Against G(n, p), it is tested in sparse graphs only.
    given_degrees : Detection or None
        The outcome against the ``"degrees"`` null, if the degrees alone ruled out G(n, p) and it was tried next.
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
    null: str = "gnp"
    bethe_hessian: dict[str, BetheTest] = field(default_factory=dict)
    given_degrees: "Detection | None" = None

    def __repr__(self) -> str:
        return f"Detection(p_value={self.p_value:.2g}, giveaway={self.giveaway!r}, tests={self.tests})"
