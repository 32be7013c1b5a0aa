"""The state of a coloring problem: the best coloring from above, and the best proved bound from below."""

import numpy as np

from planted.checker.fields import Fields
from planted.checker.proofs import Proof, read_proof
from planted.checker.solutions import check_partition
from planted.engine.state import State
from planted.graph import Graph
from planted.graph.cores import cores, densest_first
from planted.graph.hard_parts import color_in_order
from planted.graph.partitions import canonical_labels
from planted.recovery.chance import has_even_degrees, looks_planted, loose_count
from planted.recovery.peeling import Judged, Peeling
from planted.runtime.budget import Budget
from planted.runtime.jit import Array
from planted.search.coloring.question import Question
from planted.search.coloring.recoloring import Recoloring

_LARGEST_CORE = 50_000  # Vertices. A larger core of a sparse graph is not worth a copy.


class ColoringState(State):
    """How few colors `graph` needs. It starts from the proper coloring `labels`.

    Attributes
    ----------
    goal : int or None
        The number of colors asked about.
    labels, colors, found_by
        The best coloring, which the checker has accepted; its number of colors; and how it was found.
    colored_at : float
        The work done when it was found.
    planted, loose
        Whether that coloring is beyond chance, and if so how many of its vertices fit another class.
    clique : numpy.ndarray
        The largest clique known.
    core, core_vertices
        A subgraph outside which every vertex can be colored last, and its positions.
    even : bool
        Whether the core's degrees are about equal, as in a planted coloring.
    peeling : Peeling
        The classes found in the core.
    completed : int
        How many of those classes there were when they were last completed to a coloring.
    anchored : bool
        Whether the graph stands for a problem with lists.
    """

    anchored = False

    def __init__(
        self, graph: Graph, budget: Budget, effort: float, *, goal: int | None, labels: Array, found_by: str
    ) -> None:
        super().__init__(graph, budget, effort)
        self.goal, self.colors, self.planted = goal, graph.n + 1, False
        self.clique = np.arange(min(1, graph.n))
        self.bound, self.proof = len(self.clique), {"kind": "clique", "vertices": self.clique.tolist()}
        self.completed = 0
        self._recolorings: dict[int, Recoloring] = {}
        self._order: Array | None = None
        self._adopt_core(graph, np.arange(graph.n))
        self.offer(labels, found_by)

    @property
    def standing(self) -> dict[str, int]:
        return {"colors": self.colors, "lower_bound": self.bound}

    @property
    def headline(self) -> str:
        return f"colored with {self.colors}; at least {self.bound} needed"

    @property
    def target(self) -> int:
        return self.colors if self.goal is None else min(self.colors, self.goal + 1)

    def improves(self, bound: float) -> bool:
        return bound > self.bound

    def bound_from_size(self, n: int, size: int) -> int:
        return -(-n // size)

    def _read(self, fields: Fields) -> Proof:
        return read_proof(self.graph, fields, upper=False)

    def offer(self, labels: Array, found_by: str) -> int:
        """Keep a coloring if it has fewer colors, or as many and is the first to look planted. Say if it was kept."""
        labels = canonical_labels(labels)
        colors = int(labels.max(initial=-1)) + 1
        if colors > self.colors or (colors == self.colors and self.planted):
            return 0
        planted = looks_planted(self.graph, labels)
        if colors == self.colors and not planted:
            return 0
        if not (verdict := check_partition(self.graph, labels)):
            raise RuntimeError(f"the checker refused a coloring from {found_by}: {verdict.reason}")
        self.labels, self.colors, self.found_by, self.planted = labels, colors, found_by, planted
        self.colored_at = self.work
        self.loose = loose_count(self.graph, labels) if planted else 0
        self._recolorings = {k: job for k, job in self._recolorings.items() if self.bound <= k < colors}
        return 1

    def offer_clique(self, clique: Array) -> int:
        """Keep a clique for the searches to start from, if it is the largest so far. `prove` makes a bound of it."""
        if len(clique) > len(self.clique):
            self.clique = clique
            if self.graph.sparse and not self.peeling.work:
                size = cores(self.graph).size(len(clique))
                if 0 < size <= min(_LARGEST_CORE, self.core.n - 1):
                    vertices = np.sort(cores(self.graph).order[:size])
                    self._adopt_core(self.graph.subgraph(vertices, self.budget), vertices)
        return 0

    def _adopt_core(self, core: Graph, vertices: Array) -> None:
        self.core, self.core_vertices, self.peeling = core, vertices, Peeling(core, self.budget)
        self.even = has_even_degrees(core)

    def harvest(self, judged: list[Judged], finder: str, work: float) -> int:
        """Take the classes among some sets. A convincing one starts the effort again."""
        before, finds = self.peeling.convinced_at, self.peeling.harvest(judged, finder, work)
        if self.peeling.convinced_at > before:
            self.extend(self.effort)
        return finds

    def offer_core(self, vertices: Array, labels: Array, found_by: str) -> int:
        """Offer a proper coloring of the `vertices` of a core, with the others colored from there outward."""
        whole = np.full(self.graph.n, -1)
        whole[vertices] = labels
        if len(vertices) < self.graph.n:
            color_in_order(self.graph, whole, cores(self.graph).order[len(vertices) :])
        return self.offer(whole, found_by)

    def offer_completion(self, labels: Array, classes: int, found_by: str) -> int:
        """Offer a coloring of the core that was made from the first so many peeled `classes`."""
        self.completed = classes
        steps = [f"{count} classes by {finder}" for finder, count in self.peeling.finders.most_common()]
        return self.offer_core(self.core_vertices, labels, ", ".join([*steps, found_by]))

    def recoloring(self, colors: int) -> Recoloring:
        """The job of making do with `colors` colors, which all the tasks that aim at that number share."""
        with self._lock:
            if colors not in self._recolorings:
                self._recolorings[colors] = Recoloring(self.graph, self.labels, colors, self.budget, 0)
            return self._recolorings[colors]

    def answer(self, job: Recoloring, question: Question | None, labels: Array, found_by: str) -> int:
        """Take a coloring of one hard part, unless another task was first. With the last part, the graph is colored."""
        if job.question is not question:
            return 0
        if question is not None:
            job.answer(labels)
        return self.offer(job.labels, found_by) if job.question is None else 1

    @property
    def ordering_work(self) -> float:
        """The work of the first call of `densest`."""
        graph = self.graph
        return 200 * min(graph.n, _LARGEST_CORE) + graph.edge_count if graph.sparse else graph.n**2 / 20

    def densest(self, size: int) -> tuple[Array, Graph]:
        """The positions of a dense subgraph of `size` vertices, and the subgraph."""
        if size >= self.graph.n:
            return np.arange(self.graph.n), self.graph
        with self._lock:
            if self._order is None:
                self._order = densest_first(self.graph, self.budget)
        vertices = np.sort(self._order[:size])
        return vertices, self.graph.subgraph(vertices, self.budget)
