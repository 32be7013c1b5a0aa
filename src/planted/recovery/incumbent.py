"""The best coloring so far, and whether it is reason enough to stop."""

from planted.graph import Graph
from planted.graph.partitions import class_count
from planted.recovery.chance import looks_planted
from planted.recovery.peeling import Peeling
from planted.runtime.jit import Array
from planted.search.coloring.dsatur import dsatur


class Incumbent:
    """The proper coloring with the fewest colors that any method has offered. It starts as DSATUR's.

    Attributes
    ----------
    goal : int or None
        The number of colors asked for.
    floor : int
        A number of colors known to be necessary.
    labels, colors, found_by
        The coloring, its number of colors, and how it was found.
    planted : bool
        Whether a search ended on this coloring and found it to be beyond chance.
    final : bool
        Whether `finalize` has been called.
    peeling : Peeling or None
        The last search for classes, which the next one resumes.
    """

    def __init__(self, graph: Graph, goal: int | None) -> None:
        self.graph, self.goal = graph, goal
        self.labels, self.found_by, self.planted = dsatur(graph), "DSATUR", False
        self.final = False
        self.peeling: Peeling | None = None
        self.colors = class_count(self.labels)
        self.floor = min(self.colors, 3)  # DSATUR colors every bipartite graph with two colors.

    def offer(self, labels: Array, found_by: str) -> None:
        """Keep a proper coloring that a search could not improve, unless a better one is held."""
        colors = class_count(labels)
        if colors < self.colors or (colors == self.colors and not self.planted):
            self.planted = looks_planted(self.graph, labels)
            if colors < self.colors or self.planted:
                self.labels, self.colors, self.found_by = labels, colors, found_by

    def finalize(self, labels: Array, found_by: str) -> None:
        """Hold a proper coloring whether or not it is better, as the answer of a method that has no more to give."""
        self.labels, self.colors, self.found_by = labels, class_count(labels), found_by
        self.planted, self.final = looks_planted(self.graph, labels), True

    @property
    def enough(self) -> int:
        """The number of colors at which searching stops."""
        return max(self.floor, self.goal or 0)

    @property
    def settled_by(self) -> str | None:
        """Why no more search is needed, or None."""
        if self.colors <= (self.goal or 0):
            return "goal"
        if self.colors <= self.floor:
            return "optimal"
        return "planted" if self.planted and self.goal is None else None
