"""The tests made so far against one null, their overall p-value, and the sentences that sum them up."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from planted.counts.pieces import Unfinished
from planted.counts.signed import COUNTABLE
from planted.detection.bethe import BetheHessian
from planted.detection.results import BetheTest, Detection, EigenvalueTest, ShapeTest
from planted.graph import Graph
from planted.runtime.budget import Budget

LEVEL = 0.05
"""An overall p-value below this is called evidence of structure."""

SIDES = {"top": 1, "bottom": -1}
BETHE = "Bethe Hessian"
TREE_LIKE = "with so few edges a vertex, a random graph is mostly small trees"

_STRONG_LEVEL = 0.001
_CLASS_FENCE = 2.0  # Standard deviations. Chance puts an eigenvalue beyond this in one graph of thirty.
_CLASS_WORDS = {"top": "communities", "bottom": "classes with few edges inside"}


class Findings:
    """What has been found against one null."""

    def __init__(self, graph: Graph, budget: Budget, null: str = "gnp") -> None:
        self.graph, self.budget, self.null = graph, budget, null
        self.p, self.fitted = graph.density, True
        self.shapes: dict[str, ShapeTest] = {}
        self.eigenvalues: dict[str, EigenvalueTest] = {}
        self.hessian: BetheHessian | None = None
        self.bethe: dict[str, BetheTest] = {}
        self.bethe_deviations: dict[str, float] = {}
        self.left_out: dict[str, str] = {}
        self.stopped_by: str | None = None

    @contextmanager
    def attempt(self, *names: str) -> Iterator[None]:
        """If the budget runs out within this block, the named tests are left out."""
        try:
            yield
        except Unfinished:
            self.stopped_by = self.budget.stopped_by
            self.left_out |= dict.fromkeys(names, "interrupted" if self.stopped_by == "interrupt" else "out of time")

    def _ranked(self) -> list[tuple[str, float, float]]:
        """Shapes come first: a structure that moves an eigenvalue far moves many shapes, and they say more about it."""
        shapes = [(name, test) for name, test in self.shapes.items() if not (self.fitted and name == "edge")]
        ranked = [(name, test.z, test.p_value) for name, test in sorted(shapes, key=lambda entry: -abs(entry[1].z))]
        spectral = [
            (f"{side} {kind}", test.z, test.p_value)
            for kind, tests in (("eigenvalue", self.eigenvalues), ("Bethe eigenvalue", self.bethe))
            for side, test in tests.items()
            if test.z is not None and test.p_value is not None
        ]
        return ranked + sorted(spectral, key=lambda entry: -entry[1])

    def loud(self) -> dict[str, float]:
        """The z-scores of the tests that would each bring the overall p-value below `LEVEL`, the giveaway first."""
        ranked = self._ranked()
        return {name: z for name, z, chance in ranked if len(ranked) * chance < LEVEL}

    def count_classes(self) -> None:
        """Count the Bethe eigenvalues that stand out, on each side where the extreme one is significant."""
        for name, side in SIDES.items():
            if self.hessian is not None and f"{name} Bethe eigenvalue" in self.loud():
                edge = side * self.bethe[name].expected
                with self.attempt("number of classes"):
                    count, cut = self.hessian.count_beyond(
                        side, edge, edge + _CLASS_FENCE * self.bethe_deviations[name]
                    )
                    self.bethe[name] = replace(self.bethe[name], classes_estimate=count + 1, at_least=cut)

    def conclusion(self) -> Detection:
        ranked, loud = self._ranked(), self.loud()
        p_value = min([1.0, *(len(ranked) * chance for _, _, chance in ranked)])
        verdict = self._sentence(p_value, loud) if ranked else "No test could be made."
        return Detection(
            p_value=p_value,
            giveaway=next(iter(loud), None),
            verdict=" ".join(filter(None, (_plain_fact(self.graph), verdict, self._classes()))),
            shapes={name: self.shapes[name] for name in COUNTABLE if name in self.shapes},
            eigenvalues=self.eigenvalues,
            left_out=self.left_out,
            tests=len(ranked),
            n=self.graph.n,
            p=self.p,
            fitted=self.fitted,
            stopped_by=self.stopped_by,
            null=self.null,
            bethe_hessian=self.bethe,
        )

    def _sentence(self, p_value: float, loud: dict[str, float]) -> str:
        null = f"G({self.graph.n}, {self.p:.6g})" if self.null == "gnp" else "a random graph with the same degrees"
        if not loud:
            return f"No test tells this graph from {null} (overall p-value {p_value:.2g})."
        (name, z), *others = loud.items()
        if name.endswith("eigenvalue"):
            cause = f"its {name} is too far out"
        else:
            cause = f"its {'signed ' if self.null == 'gnp' else ''}{name} count is too {'high' if z > 0 else 'low'}"
        also = f"; also significant: {', '.join(name for name, _ in others)}" if others else ""
        claim = "is not" if p_value < _STRONG_LEVEL else "may not be"
        return f"This graph {claim} {null} (overall p-value {p_value:.2g}): {cause} (z = {z:,.1f}){also}."

    def _classes(self) -> str:
        found = [
            f"{'at least ' if test.at_least else ''}{test.classes_estimate} {_CLASS_WORDS[name]}"
            for name, test in self.bethe.items()
            if test.classes_estimate
        ]
        return f"The Bethe Hessian suggests {', and '.join(found)}." if found else ""


def _plain_fact(graph: Graph) -> str:
    if graph.n < 2:
        return "The graph has fewer than two vertices."
    return {0: "The graph is empty: it has no edges.", math.comb(graph.n, 2): "The graph is complete."}.get(
        graph.edge_count, ""
    )
