"""Is this graph random? Every test that suits its size, and one p-value for them all."""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from planted.counts.pieces import Unfinished
from planted.counts.signed import check_center, check_cost, count_within_budget, count_work, countable_shape
from planted.counts.spectrum import extreme_eigenvalues_estimate, spectrum_work
from planted.detection import tails
from planted.detection.bethe import LEAST_BRANCHING, BetheHessian
from planted.detection.degrees import against_degrees
from planted.detection.findings import BETHE, SIDES, TREE_LIKE, Findings
from planted.detection.results import BetheTest, Detection, EigenvalueTest, ShapeTest
from planted.graph import Graph, GraphLike, as_graph
from planted.graph.branching import branching
from planted.runtime.budget import Budget, Progress
from planted.runtime.streams import Seed, as_key
from planted.shapes import SHAPE_NAMES, Shape, ShapeLike

NULLS = ("auto", "gnp", "degrees")

_SPECTRUM = "eigenvalues"
_SHAPES = (*SHAPE_NAMES, "K2,3")
_LONE_SHAPES = ("K2,3", "5-cycle", "K4")  # Each may need a long pass that no other shape shares.
_LONE_WORK = 1e10
_SHARED_WORK = 2.2e11
_SHARED_WORK_PER_EDGE = 5000  # A sparse graph of any size keeps the tests whose time is linear.
_BETHE_DENSITY = 1 / 16  # In a denser graph the signed matrix's eigenvalues say the same.
_REWIRING_DENSITY, _REWIRING_EDGES = 1 / 4, 1_000_000  # Drawing graphs of this size takes about ten seconds.


class _Battery(Findings):
    """The tests against G(n, p)."""

    def __init__(self, graph: Graph, p: float | None, key: int, budget: Budget) -> None:
        super().__init__(graph, budget)
        self.key, self.fitted = key, p is None
        self.center = Fraction(graph.edge_count, max(1, math.comb(graph.n, 2))) if p is None else Fraction(float(p))
        self.p = float(self.center)
        linear = _SHARED_WORK_PER_EDGE * (graph.n + graph.edge_count) if graph.sparse else 0
        self.shared_work = max(_SHARED_WORK, linear)

    def _affordable(self, name: str) -> bool:
        work, shared = (count_work(self.graph, countable_shape(shape), self.budget) for shape in (name, "triangle"))
        if name not in _LONE_SHAPES:
            return work <= self.shared_work
        return work <= _LONE_WORK or (work <= 2 * shared and shared <= self.shared_work)

    def test_shape(self, name: str, *, at_any_cost: bool) -> None:
        shape, n = countable_shape(name), self.graph.n
        if n < shape.vertices:
            self.left_out[name] = f"the graph has only {n} vertices"
        elif not at_any_cost and not self._affordable(name):
            self.left_out[name] = "too costly at this size, unless asked for by name or given a time limit"
        else:
            with self.attempt(name):
                count = count_within_budget(self.graph, shape, self.center, self.budget)
                z = count / math.sqrt(shape.copies(n))
                self.shapes[name] = ShapeTest(count, z, max(tails.LEAST_P_VALUE, self._p_value(shape, z)))

    def _p_value(self, shape: Shape, z: float) -> float:
        if shape.degree > 1:
            return tails.shape_p_value(z, shape, self.graph.n, self.p)
        return 1.0 if self.fitted else tails.edge_p_value(self.graph.edge_count, self.graph.n, self.p)

    def test_spectrum(self) -> None:
        n = self.graph.n
        if not self.budget.timed and spectrum_work(self.graph) > self.shared_work:
            self.left_out[_SPECTRUM] = "too costly at this size, unless given a time limit"
            return
        with self.attempt(_SPECTRUM):
            values = extreme_eigenvalues_estimate(self.graph, p=self.p, rng=self.key, budget=self.budget)
            if self.budget.exhausted:
                raise Unfinished
            tested = tails.has_spectral_edge(n, self.p)
            if not tested:
                self.left_out[_SPECTRUM] = "the graph is so small, sparse or dense that chance decides them"
            for (name, side), value in zip(SIDES.items(), values[::-1], strict=True):
                scores = (
                    tails.eigenvalue_scores(side * value, n, self.p, self.graph.density) if tested else (None, None)
                )
                self.eigenvalues[name] = EigenvalueTest(value, side * 2 * math.sqrt(n), *scores)

    def test_bethe(self) -> None:
        law = self.graph.n, self.graph.density, branching(self.graph)
        if law[-1] < LEAST_BRANCHING:
            self.left_out[BETHE] = TREE_LIKE
            return
        with self.attempt(BETHE):
            self.hessian = hessian = BetheHessian(self.graph, self.key, self.budget)
            mean, deviation = tails.bethe_law(*law)
            for name, side in SIDES.items():
                value = hessian.values[side]
                self.bethe[name] = BetheTest(value, side * mean, *tails.bethe_scores(side * value, *law))
                self.bethe_deviations[name] = deviation

    def test_all(self) -> None:
        """Cheapest first, so that a time limit loses the fewest tests."""
        graph, budget = self.graph, self.budget
        lone = [name for name in _LONE_SHAPES if graph.sparse or name != "K2,3"]
        for name in _SHAPES:
            if name not in lone:
                self.test_shape(name, at_any_cost=budget.timed)
        if graph.density <= _BETHE_DENSITY and (graph.sparse or spectrum_work(graph) <= self.shared_work):
            self.test_bethe()
        self.test_spectrum()
        if not budget.exhausted:
            lone.sort(key=lambda name: count_work(graph, countable_shape(name), budget))
        for name in lone:
            self.test_shape(name, at_any_cost=budget.timed)

    def wants_degrees(self) -> bool:
        """Whether the degrees alone rule out G(n, p), in a graph that can be rewired. If it is too large, say so."""
        if not self.fitted or self.graph.density >= _REWIRING_DENSITY or not {"2-path", "3-star"} & set(self.loud()):
            return False
        affordable = self.budget.timed or self.graph.edge_count <= _REWIRING_EDGES
        if not affordable:
            self.left_out["degrees null"] = "too costly at this size, unless asked for by name or given a time limit"
        return affordable


def _against_gnp(
    graph: Graph, p: float | None, names: list[str] | None, auto: bool, key: int, budget: Budget
) -> Detection:
    battery = _Battery(graph, p, key, budget)
    if graph.n < 2 or battery.center in (0, 1):
        reason = "there is no pair of vertices" if graph.n < 2 else "no other graph has this density"
        battery.left_out = dict.fromkeys(_SHAPES if names is None else names, reason)
    elif names is None:
        battery.test_all()
    else:
        for name in names:
            battery.test_shape(name, at_any_cost=True)
    follow_up = auto and names is None and battery.wants_degrees()
    if not follow_up:  # With such degrees, only the other null can tell which eigenvalues stand out.
        battery.count_classes()
    result = battery.conclusion()
    if not follow_up:
        return result
    second = against_degrees(graph, None, key, budget)
    return replace(result, given_degrees=second, stopped_by=result.stopped_by or second.stopped_by)


def detect(
    graph: GraphLike,
    *,
    p: float | None = None,
    shapes: Iterable[ShapeLike] | None = None,
    null: str = "auto",
    rng: Seed = 0,
    workers: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Detection:
    """Test whether a graph is random, by signed counts of eleven shapes (Section 2.2.2) and by its extreme eigenvalues.

    A sparse graph also gets the Bethe Hessian test, which sees a planting down to the Kesten–Stigum threshold and
    estimates its number of classes.

    P-values allow for the heavy tails of small and sparse graphs. They are estimates that err on the large side, by
    many orders of magnitude where z is huge. A large p-value says only that these tests see nothing.

    The cost is that of `signed_count`. At density 1/2, K4 is left out from about 3,500 vertices, 5-cycles from 9,000,
    all shapes but the edge and stars from 60,000, and the eigenvalues from 110,000; `left_out` says so. In a sparse
    graph, time and memory are linear in the edges: a shape that would cost more is left out.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    p : float, optional
        The null's edge probability. By default it is the graph's density, and the edge count is no test.
    shapes : list of str, optional
        Test exactly these shapes, whatever they cost, and no eigenvalue. Choose them before looking at the graph.
    null : str
        What counts as random. ``"gnp"`` is G(n, p). ``"degrees"`` is a random graph in which each vertex keeps its
        degree and hubs meet as often; 10 to 30 are drawn. ``"auto"`` is G(n, p), followed by the other in
        `given_degrees` if p is fitted, the density is below 1/4, and the degrees alone rule G(n, p) out, as they do in
        most real networks.
    rng : seed
        For the eigenvalue estimates and the graphs that are drawn.
    workers, progress : optional
        Threads, and a callback.
    time_limit : float, optional
        Try every test, cheapest first, for at most this many seconds. Ctrl-C also keeps the tests made so far.

    Examples
    --------
    >>> from planted.models import ErdosRenyi, FlatColoring
    >>> detect(FlatColoring(300, 28).sample(rng=0).graph).giveaway
    'triangle'
    >>> detect(ErdosRenyi(400).sample(rng=0).graph).p_value > 0.05
    True
    """
    graph, key = as_graph(graph), as_key(rng)
    if null not in NULLS:
        raise ValueError(f"null must be one of {', '.join(NULLS)}, got {null!r}")
    if p is not None:
        check_center(p)
        if null == "degrees":
            raise ValueError("the degrees null takes no p: the degrees fix the number of edges")
    given = [shapes] if isinstance(shapes, str | Shape) else shapes
    names = None if given is None else list(dict.fromkeys(countable_shape(shape).name for shape in given))
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        for name in names if names and not budget.timed else ():
            check_cost(graph, countable_shape(name), budget)
        if null == "degrees":
            result = against_degrees(graph, names, key, budget)
        else:
            result = _against_gnp(graph, p, names, null == "auto", key, budget)
    return replace(result, stopped_by="interrupt") if budget.signaled else result
