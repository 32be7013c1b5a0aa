"""The methods for cliques and independent sets, and each one's share of the work."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from planted.engine.schedule import Method
from planted.engine.sets import SetState
from planted.recovery.peeling import Peeling
from planted.recovery.scouts import BeamScout, PivotScout, Scout
from planted.refutation.clique import is_thin
from planted.refutation.largest import by_degeneracy, by_exhaustion, by_partition
from planted.refutation.matrix.spectral import sets_by_spectrum
from planted.refutation.matrix.theta.bound import sets_by_theta
from planted.refutation.matrix.trace import sets_by_trace
from planted.runtime.effort import SECOND
from planted.runtime.tasks import Need, Proposal, Task, Turns, while_current
from planted.search.sets.annealing import annealed_set
from planted.search.sets.degeneracy import largest_clique
from planted.search.sets.least_degree import greedy_independent_set
from planted.search.sets.pools import greedy_set
from planted.search.sets.walks import Walks, greedy_clique
from planted.solving.shares import FIRST, always, beams_reach, scout_share

Methods = list[Method[SetState]]
Search = Callable[[SetState, Task], Turns[None]]

_ROW_VERTICES = 20_000  # A graph that is stored as lists gets the methods for bit rows up to this size.
_FIRST_SWEEPS, _LEAST_GAIN = 64, 0.002  # Annealing goes on while twice the sweeps gain this share of the set.
_WALKED_VERTICES = 1500  # Walks win on small and structured graphs, and are hopeless against a large random one.
_SCOUTED_VERTICES = 60  # Below this, walks and the exhaustive search are over before a scout has set out.
_WALK_PATIENCE = 60  # For each of the n² pairs: the work of walks that only give the provers a target.
_EXACT_PATIENCE = SECOND / 2  # And at least this before an exhaustive search, which one vertex more can make short.
_SEARCHED_VERTICES = 600  # Up to here a set can often be proved largest, and the matrices seldom come close to it.
_DENSE = 0.375  # Of the graph in which the sets are independent. Above it the exhaustive search outdoes the matrices.


def _among_the_rest(search: Search) -> Search:
    """The task that runs `search` afresh each time that a set has been taken."""

    def run(state: SetState, task: Task) -> Turns[None]:
        classes = state.peeling.classes
        while True:
            yield from while_current(partial(lambda taken: len(classes) == taken, len(classes)), search(state, task))

    return run


def _greedy(state: SetState, task: Task) -> Turns[None]:
    vertices, graph = state.peeling.rest()
    if state.cliques:
        members = greedy_clique(graph)
    elif graph.sparse:
        members = greedy_independent_set(graph)
    else:
        members = greedy_set(graph.rows, np.arange(graph.n), graph.degrees())
    yield state.found(vertices[members], "greedy choice")


def _walks(state: SetState, task: Task, *, least: float = math.inf) -> Turns[None]:
    """Walk for the work `least`, and after that for as long as it pays."""
    yield Need(setup := state.peeling.left**2 / 8)
    vertices, graph = state.peeling.rest()
    walks = Walks(graph if state.cliques else graph.complement(), state.budget, task.next_key())
    yield setup
    while walks.work < max(least, _WALK_PATIENCE * min(graph.n, _WALKED_VERTICES) ** 2, 8 * walks.improved_at):
        work = walks.step(min(state.bound, graph.n))
        if len(walks.best) > len(state.peeling.largest):
            yield state.found(vertices[walks.best], "local search")
        yield work


def _annealing(state: SetState, task: Task) -> Turns[None]:
    vertices, graph = state.peeling.rest()
    sweeps, size = _FIRST_SWEEPS, 0
    while True:
        members = yield from annealed_set(graph, sweeps, task.next_key())
        yield state.found(vertices[members], "annealing")
        if len(members) <= (1 + _LEAST_GAIN) * size:
            return
        sweeps, size = 2 * sweeps, len(members)


def _exact(state: SetState, task: Task) -> Turns[None]:
    vertices, graph = state.peeling.rest()
    yield 10 * (graph.n + graph.edge_count)
    found = [np.arange(1)]
    for work in largest_clique(graph, state.budget, on_found=found.append):
        yield Proposal(partial(state.harvest, [(-1, vertices[found[-1]])], "exact search", 0), work)
    yield state.found(vertices[found[-1]], "exact search")
    yield Proposal(state.end_search)


def _scouting(scout: Callable[[Peeling, Task], Scout]) -> Search:
    return lambda state, task: scout(state.peeling, task).run(state.harvest)


def _exactly(state: SetState) -> bool:
    return state.cliques and is_thin(state.graph)


def _on_rows(state: SetState) -> bool:
    return not _exactly(state) and not (state.graph.sparse and state.graph.n > _ROW_VERTICES)


def _scout(name: str) -> Callable[[SetState], float]:
    def share(state: SetState) -> float:
        wanted = _on_rows(state) and state.peeling.left >= _SCOUTED_VERTICES and not state.peeling.finished
        return scout_share(name, state.peeling) if wanted and (name != "beam" or beams_reach(state)) else 0

    return share


def _walk_share(state: SetState) -> float:
    return 1.35 * min(2, (_WALKED_VERTICES / state.peeling.left) ** 1.5) if _on_rows(state) else 0


def _openers(walks: Search) -> Methods:
    return [
        Method("greedy", _among_the_rest(_greedy), lambda state: 0 if _exactly(state) else FIRST),
        Method("exact", _among_the_rest(_exact), lambda state: 10 * _exactly(state)),
        Method("walks", _among_the_rest(walks), _walk_share),
    ]


SEARCHES: Methods = [
    *_openers(_walks),
    Method("annealing", _among_the_rest(_annealing), lambda state: 10 * (not state.cliques and state.graph.sparse)),
    *(Method(f"{n} pivots", _scouting(partial(PivotScout, depth=n)), _scout(f"{n} pivots")) for n in (1, 2, 3)),
    Method("beam", _scouting(BeamScout), _scout("beam")),
]
"""The searches of `find_cliques`."""


def _while_single(share: Callable[[SetState], float]) -> Callable[[SetState], float]:
    return lambda state: share(state) if len(state.peeling.classes) <= 1 else 0


def _searchable(state: SetState) -> bool:
    """Whether the exhaustive search should lead. It takes nothing from the others while it is out of reach."""
    return state.graph.n <= _SEARCHED_VERTICES and state.peeling.density < _DENSE


def _exhaustion_share(usual: float) -> Callable[[SetState], float]:
    return lambda state: _on_rows(state) * (15 if _searchable(state) else usual)


def _theta_share(state: SetState) -> float:
    return _on_rows(state) * (1 if state.peeling.density >= _DENSE or _searchable(state) else 10)


PROVERS: Methods = [
    Method("clique", by_partition, _while_single(always(0.3))),
    Method("degeneracy", by_degeneracy, _while_single(_exactly)),
    Method("weights", partial(by_exhaustion, or_weaker=False), _while_single(_exhaustion_share(4))),
]
"""The methods with which `find_cliques` proves a single set maximum."""

BOUNDS = ("auto", "clique", "trace", "spectral", "theta", "weights", "branch")


def _exhaustion(state: SetState, task: Task) -> Turns[bool]:
    return by_exhaustion(state, task, or_weaker=state.peeling.density >= _DENSE)


def bounders(method: str, m: int | None) -> Methods:
    """The methods of `clique_bound`. Searches give them a target."""
    exhaustive: Methods = [
        Method(method, partial(by_degeneracy, method=method), _exactly),
        Method(method, partial(by_exhaustion, method=method), lambda state: 10 * _on_rows(state)),
    ]
    named: dict[str, Methods] = {
        "auto": [
            Method("clique", by_partition, lambda state: 0.3 if _exactly(state) else 10),
            Method("degeneracy", by_degeneracy, lambda state: 10 * _exactly(state)),
            Method("theta", sets_by_theta, _theta_share),
            Method("spectral", sets_by_spectrum, lambda state: _on_rows(state) * (1 if _searchable(state) else 10)),
            Method("weights", _exhaustion, _exhaustion_share(10)),
        ],
        "clique": [Method("clique", by_partition, always(10))],
        "trace": [Method("trace", partial(sets_by_trace, m=m), always(10))],
        "spectral": [Method("spectral", sets_by_spectrum, always(10))],
        "theta": [Method("theta", sets_by_theta, always(10))],
        "weights": exhaustive,
        "branch": exhaustive,
    }
    least = _EXACT_PATIENCE if method in ("auto", "weights", "branch") else 0
    return [*_openers(partial(_walks, least=least)), *named[method]]
