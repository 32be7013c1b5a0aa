"""Method ``clique``: a clique needs a color for each of its vertices."""

import math
from functools import partial

from planted.engine.colorings import ColoringState
from planted.graph import Graph
from planted.runtime.effort import SECOND, default_effort
from planted.runtime.jit import Array
from planted.runtime.tasks import Need, Proposal, Task, Turns
from planted.search.sets.degeneracy import core_clique, largest_clique
from planted.search.sets.walks import Walks, greedy_clique

_PATIENCE = 60  # The least work of the walks, for each of the n² pairs.
_MOST_PATIENCE = 2 * SECOND
_PATIENCE_AFTER_RECORD = 8  # They also go on for this many times the work that their record took.
_EXACT_DENSITY = 0.05  # Below it the neighborhoods are so small that the exact search is the quickest.
_EXACT_DEGREE = 300  # The same for the mean degree of a large graph.


def is_thin(graph: Graph) -> bool:
    """Whether the graph's cliques are best searched for exactly, along a degeneracy order."""
    return graph.sparse or (graph.density < _EXACT_DENSITY and graph.n * graph.density < _EXACT_DEGREE)


def _offer(state: ColoringState, clique: Array, proving: bool) -> Turns[None]:
    if len(clique) > len(state.clique):
        yield Proposal(partial(state.offer_clique, clique))
    if proving and state.improves(len(state.clique)):
        yield from state.prove("clique", {"kind": "clique", "vertices": state.clique.tolist()})


def by_greedy_clique(state: ColoringState, task: Task, *, proving: bool = True) -> Turns[bool]:
    """One pass, which settles many real graphs. Without `proving`, the clique is only a start for other methods."""
    graph = state.graph
    yield from _offer(state, core_clique(graph) if graph.sparse else greedy_clique(graph), proving)
    return True


def by_clique_search(state: ColoringState, task: Task, *, proving: bool = True, alone: bool = False) -> Turns[bool]:
    """Search the whole graph: exactly if it is sparse, and else by walks until their record has stood for a while."""
    graph = state.graph
    if is_thin(graph):
        yield Need(graph.edge_count)
        found: list[Array] = []
        for work in largest_clique(graph, state.budget, known=len(state.clique), on_found=found.append):
            yield from _offer(state, max(found, key=len, default=state.clique), proving)
            yield work
        yield from _offer(state, max(found, key=len, default=state.clique), proving)
        return True
    walks = Walks(graph, state.budget, task.key)
    patience: float = min(_PATIENCE * graph.n**2, _MOST_PATIENCE)
    if alone:
        patience = math.inf if state.budget.timed else max(patience, default_effort(graph.n))
    while walks.work < max(patience, _PATIENCE_AFTER_RECORD * walks.improved_at):
        work = walks.step(state.target)
        yield from _offer(state, walks.best, proving)
        yield work
    return True
