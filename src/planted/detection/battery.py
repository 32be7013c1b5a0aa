"""Is this graph random? Every test that suits its size, and one p-value for them all."""

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from planted.counts.pieces import Unfinished
from planted.counts.signed import check_center, count_within_budget, count_work, countable_shape
from planted.counts.spectrum import extreme_eigenvalues_estimate, spectrum_work
from planted.detection import tails
from planted.detection.results import LEVEL, Detection, EigenvalueTest, ShapeTest, sentence
from planted.graph import Graph, GraphLike, as_graph
from planted.runtime.budget import Budget, Progress
from planted.runtime.streams import Seed, as_key
from planted.shapes import SHAPE_NAMES, Shape, ShapeLike

_SPECTRUM = "eigenvalues"
_LONE_SHAPES = ("5-cycle", "K4")  # Each needs a long pass that no other shape shares.
_LONE_WORK = 1e10
_SHARED_WORK = 2.2e11


class _Battery:
    """The tests made so far on one graph."""

    def __init__(self, graph: Graph, p: float | None, budget: Budget) -> None:
        self.graph, self.budget, self.fitted = graph, budget, p is None
        self.center = Fraction(graph.edge_count, max(1, math.comb(graph.n, 2))) if p is None else Fraction(float(p))
        self.p = float(self.center)
        self.shapes: dict[str, ShapeTest] = {}
        self.eigenvalues: dict[str, EigenvalueTest] = {}
        self.left_out: dict[str, str] = {}
        self.stopped_by: str | None = None

    def _cut_short(self, name: str) -> None:
        self.stopped_by = self.budget.stopped_by
        self.left_out[name] = "interrupted" if self.stopped_by == "interrupt" else "out of time"

    def test_shape(self, shape: Shape, *, at_any_cost: bool) -> None:
        name, n = shape.name, self.graph.n
        if n < shape.vertices:
            self.left_out[name] = f"the graph has only {n} vertices"
        elif not at_any_cost and count_work(self.graph, shape) > (_LONE_WORK if name in _LONE_SHAPES else _SHARED_WORK):
            self.left_out[name] = "too costly at this size, unless asked for by name or given a time limit"
        else:
            with suppress(Unfinished):
                count = count_within_budget(self.graph, shape, self.center, self.budget)
                z = count / math.sqrt(shape.copies(n))
                self.shapes[name] = ShapeTest(count, z, max(tails.LEAST_P_VALUE, self._p_value(shape, z)))
                return
            self._cut_short(name)

    def _p_value(self, shape: Shape, z: float) -> float:
        if shape.degree > 1:
            return tails.shape_p_value(z, shape, self.graph.n, self.p)
        return 1.0 if self.fitted else tails.edge_p_value(self.graph.edge_count, self.graph.n, self.p)

    def test_spectrum(self, key: int) -> None:
        n = self.graph.n
        if not self.budget.timed and spectrum_work(self.graph) > _SHARED_WORK:
            self.left_out[_SPECTRUM] = "too costly at this size, unless given a time limit"
            return
        bottom, top = extreme_eigenvalues_estimate(self.graph, p=self.p, rng=key, budget=self.budget)
        if self.budget.exhausted:
            self._cut_short(_SPECTRUM)
            return
        if not tails.has_spectral_edge(n, self.p):
            self.left_out[_SPECTRUM] = "with so few edges or non-edges a vertex, chance alone puts some past the edge"
        for name, side, value in (("top", 1, top), ("bottom", -1, bottom)):
            tested = _SPECTRUM not in self.left_out
            z, p_value = (
                tails.eigenvalue_scores(side * value, n, self.p, self.graph.density) if tested else (None, None)
            )
            self.eigenvalues[name] = EigenvalueTest(value, side * 2 * math.sqrt(n), z, p_value)

    def test_all(self, key: int) -> None:
        """Cheapest first, so that a time limit loses the fewest tests."""
        for name in SHAPE_NAMES:
            if name not in _LONE_SHAPES:
                self.test_shape(countable_shape(name), at_any_cost=self.budget.timed)
        self.test_spectrum(key)
        for shape in sorted(map(countable_shape, _LONE_SHAPES), key=lambda shape: count_work(self.graph, shape)):
            self.test_shape(shape, at_any_cost=self.budget.timed)

    def conclusion(self) -> Detection:
        shapes = [(name, test) for name, test in self.shapes.items() if not (self.fitted and name == "edge")]
        # Shapes come first: a structure that moves an eigenvalue far moves many shapes, and they say more about it.
        ranked = [(name, test.z, test.p_value) for name, test in sorted(shapes, key=lambda entry: -abs(entry[1].z))]
        ranked += [
            (f"{name} eigenvalue", test.z, test.p_value)
            for name, test in sorted(self.eigenvalues.items(), key=lambda entry: -abs(entry[1].value))
            if test.z is not None and test.p_value is not None
        ]
        p_value = min([1.0, *(len(ranked) * chance for _, _, chance in ranked)])
        loud = {name: z for name, z, chance in ranked if len(ranked) * chance < LEVEL}
        verdict = sentence(f"G({self.graph.n}, {self.p:.6g})", p_value, loud) if ranked else "No test could be made."
        return Detection(
            p_value=p_value,
            giveaway=next(iter(loud), None),
            verdict=f"{_plain_fact(self.graph)} {verdict}".strip(),
            shapes={name: self.shapes[name] for name in SHAPE_NAMES if name in self.shapes},
            eigenvalues=self.eigenvalues,
            left_out=self.left_out,
            tests=len(ranked),
            n=self.graph.n,
            p=self.p,
            fitted=self.fitted,
            stopped_by=self.stopped_by,
        )


def _plain_fact(graph: Graph) -> str:
    if graph.n < 2:
        return "The graph has fewer than two vertices."
    return {0: "The graph is empty: it has no edges.", math.comb(graph.n, 2): "The graph is complete."}.get(
        graph.edge_count, ""
    )


def detect(
    graph: GraphLike,
    *,
    p: float | None = None,
    shapes: Iterable[ShapeLike] | None = None,
    rng: Seed = 0,
    workers: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Detection:
    """Test a graph against G(n, p) with ten signed counts (Section 2.2.2) and both extreme eigenvalues.

    P-values allow for the heavy tails of small and sparse graphs. They are estimates that err on the large side, by
    many orders of magnitude where z is huge. A large p-value says only that these tests see nothing.

    The cost is that of `signed_count`. At density 1/2, K4 is left out from about 3,500 vertices, 5-cycles from 9,000,
    all shapes but the edge and stars from 60,000, and the eigenvalues from 110,000; `left_out` says so.

    Parameters
    ----------
    graph : Graph or anything that converts to one
    p : float, optional
        The null's edge probability. By default it is the graph's density, and the edge count is no test.
    shapes : list of str, optional
        Test exactly these shapes, whatever they cost, and no eigenvalue. Choose them before looking at the graph.
    rng : seed
        For the eigenvalue estimate.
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
    if p is not None:
        check_center(p)
    names = SHAPE_NAMES if shapes is None else [shapes] if isinstance(shapes, str | Shape) else shapes
    chosen = dict.fromkeys(map(countable_shape, names))
    with Budget(time_limit=time_limit, workers=workers, progress=progress).interruptible() as budget:
        battery = _Battery(graph, p, budget)
        if graph.n < 2 or battery.center in (0, 1):
            reason = "there is no pair of vertices" if graph.n < 2 else "no other graph has this density"
            battery.left_out = dict.fromkeys([shape.name for shape in chosen], reason)
        elif shapes is None:
            battery.test_all(key)
        else:
            for shape in chosen:
                battery.test_shape(shape, at_any_cost=True)
    return battery.conclusion()
