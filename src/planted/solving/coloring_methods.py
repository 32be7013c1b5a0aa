"""The methods for colorings, and each one's share of the work.

A share is a claim beside those of the other methods, of which the leading one on each kind of graph has about 10. The
schedule adds 1 for each recent improvement, so these only have to be right where nothing has paid for a while.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from planted.engine.colorings import ColoringState
from planted.engine.questions import asking, one_fewer, the_bound, the_goal
from planted.engine.schedule import Method
from planted.recovery.endgame import completion_work, extraction_cost
from planted.recovery.scouts import BeamScout, LeakScout, PivotScout
from planted.refutation.branch import by_branching
from planted.refutation.clique import by_clique_search, by_greedy_clique, is_thin
from planted.refutation.fractional.counting import by_weights
from planted.refutation.fractional.samples import by_class_samples
from planted.refutation.matrix.spectral import colors_by_spectrum
from planted.refutation.matrix.theta.bound import colors_by_theta
from planted.refutation.matrix.trace import colors_by_trace
from planted.runtime.effort import SECOND, default_effort
from planted.search.coloring.annealing import by_annealing
from planted.search.coloring.dsatur import is_slow_for_dsatur
from planted.search.coloring.eviction import by_eviction
from planted.search.coloring.memetic import by_breeding, by_long_tenures
from planted.search.coloring.repair import by_repair
from planted.search.coloring.weighted import by_hot_weighted_search, by_weighted_restarts
from planted.solving import coloring_tasks as tasks
from planted.solving.shares import FIRST, always, beams_reach, leaks_show, scout_share

Share = Callable[[ColoringState], float]
Methods = list[Method[ColoringState]]

_LOADING = SECOND / 500  # A method that loads many kernels or a library first leaves the quick ones this long.
_TIGHT = 1.3  # A coloring within this factor of a clique means a structured graph. Random ones have about 2 or more.
_DENSE, _VERY_DENSE = 0.25, 0.375  # Independent sets are then small, and weights rival, then far outdo, the matrices.
_THIN = 0.08  # Below this density tabu search suits only graphs of up to `_TABU_VERTICES`.
_TABU_VERTICES = 1500
_RETRIED_VERTICES = 100_000
_LARGE_CLASS = 25  # Vertices. Long tenures pay where classes are about this large.
_PEELED_VERTICES, _PEELED_DENSITY = 100, 0.02  # Below either, peeling finds nothing that a colorer does not.
_PEELING_PATIENCE = 4  # Peeling gives up after this many default efforts for the vertices left.
_HEAD_START = 1 / 16  # Of the effort, at most, is peeling's alone.
_BRANCHED_VERTICES = 80  # Up to here, backtracking usually settles a graph before another method has started.
_BRANCHED_SPARSE = 300  # Up to here it also outdoes clause learning on sparse random graphs.
_BRANCHED_PAIRS, _BRANCHED_PAIRS_PER_EDGE = 10**8, 100  # Its matrices may take 25 MB, or three times the graph.
_NARROW_GAP = 2  # Colors between the bounds.
_PRICED_VERTICES, _PRICED_GAP = 512, 3  # Branch and price closes only a small gap, on a small graph.
_SAT_PAIRS, _SAT_GAP = 300_000, 6  # Clause learning: vertices times colors, and how far it can get past a clique.
_QUICK_SAT_PAIRS = 20_000  # A larger formula is seldom decided before a local search has had its chance.
_STALLED = SECOND  # Without an improvement for this long, the quick searches have done what they can.
_LAST_RESORT = 15 * SECOND


def _tight(state: ColoringState) -> bool:
    return state.colors <= _TIGHT * len(state.clique) + 1


def _thin(state: ColoringState) -> bool:
    return state.core.n > _TABU_VERTICES and state.core.density < _THIN


def _peels(state: ColoringState) -> bool:
    peeling, core = state.peeling, state.core
    if core.sparse or core.n < _PEELED_VERTICES or core.density < _PEELED_DENSITY or state.planted:
        return False
    return peeling.drought < _PEELING_PATIENCE * default_effort(peeling.left) and not peeling.finished


def _peeling_pays(state: ColoringState) -> bool:
    """Whether a class has turned up so lately, or the run is so young, that nothing else is worth starting."""
    peeling = state.peeling
    promising = state.even and not _tight(state) and _peels(state)
    return promising and peeling.drought < min(completion_work(state.core, peeling.left), _HEAD_START * state.effort)


def _after_peeling(methods: Methods) -> Methods:
    """The same methods, asleep while peeling pays."""

    def share(own: Share, state: ColoringState) -> float:
        return 0 if _peeling_pays(state) else own(state)

    return [replace(method, share=partial(share, method.share)) for method in methods]


def _scout(name: str, suits: Callable[[ColoringState], bool] = lambda _: True) -> Share:
    def share(state: ColoringState) -> float:
        if not (_peels(state) and suits(state)):
            return 0
        return scout_share(name, state.peeling) * (0.1 if _tight(state) else 2 if _extracts(state) else 0.6)

    return share


def _extracts(state: ColoringState) -> bool:
    """Whether the graph is so large and dense that taking out large sets beats local search."""
    return not (state.core.sparse or _tight(state)) and extraction_cost(state.peeling.left, state.core.density) > 0


def _completion(state: ColoringState) -> float:
    classes = len(state.peeling.classes)
    if classes > state.completed:
        return 2 if _tight(state) else 50
    return 4 if _extracts(state) else 1.5 if classes and not _tight(state) else 0


def _dsatur(state: ColoringState) -> float:
    return 5 if state.graph.sparse or state.found_by == "greedy coloring" else 0


def _weighted(state: ColoringState) -> float:
    return 10 if _tight(state) or _thin(state) else 0.1 if state.core.density > _DENSE else 1


def _restarts(state: ColoringState) -> float:
    """A weighted search keeps one thread busy, where the other colorers keep two. A huge graph needs no second try."""
    return _weighted(state) if state.core.n <= _RETRIED_VERTICES else 0


def _eviction(state: ColoringState) -> float:
    """It takes over from the quicker weighted searches as they stall, up to one of two threads."""
    if not _tight(state) or _thin(state) or state.planted:
        return 0
    return 25 * min(1, state.drought / _STALLED)


def _breeding(state: ColoringState) -> float:
    return 0.5 if _thin(state) or _extracts(state) else 3 if _tight(state) else 12


def _long_tenures(state: ColoringState) -> float:
    size = state.core.n / the_goal(state)
    return 0 if state.core.n > _TABU_VERTICES else _breeding(state) * min(1, size / _LARGE_CLASS) ** 3


def _repair(state: ColoringState) -> float:
    return 50 if state.planted else 1.5 if state.core.n > _TABU_VERTICES and not _thin(state) else 0.3


def _annealing(state: ColoringState) -> float:
    return 0 if not _thin(state) else 0.5 if _tight(state) else 5


def _beliefs(state: ColoringState) -> float:
    if state.core.sparse and state.even:
        return FIRST / 3  # It soon ends, and no other search finds such a planting.
    return 0 if state.core.density > _THIN else 30 if state.even else 0.5


def _clique_search(state: ColoringState) -> float:
    return FIRST if is_thin(state.graph) else 10 if _tight(state) else 0.5


def _branch(state: ColoringState) -> float:
    if state.core.n <= _BRANCHED_VERTICES:
        return 20
    in_reach = state.core.n <= _BRANCHED_SPARSE and state.target - state.bound <= _NARROW_GAP
    if in_reach and state.core.density < _THIN:
        return 30
    if _tight(state) and state.core.n**2 <= max(_BRANCHED_PAIRS, _BRANCHED_PAIRS_PER_EDGE * state.graph.edge_count):
        # Around hubs and a large clique it stays among a few vertices.
        return 2 if state.even or state.core.density > _DENSE else 10
    return 0 if not in_reach else 5 if state.core.density < _DENSE else 0.5


def _sat(state: ColoringState) -> float:
    if state.core.n * state.bound > _SAT_PAIRS or state.bound > len(state.clique) + _SAT_GAP:
        return 0
    if state.core.sparse and (state.planted or (state.even and not _tight(state))):
        return 0  # A large random formula is never refuted, and one step on it can take many seconds.
    if state.core.density > _VERY_DENSE or state.planted:
        return 0.5
    small = state.core.n * state.bound <= _QUICK_SAT_PAIRS
    overdue = state.budget.timed and state.drought > _LAST_RESORT
    if state.graph.sparse and not (small or overdue or state.anchored):
        return 0  # The solvers would take more memory than all the rest.
    promising = _tight(state) or state.target - state.bound <= _NARROW_GAP
    return 2 if not promising else 10 if small else 4


def _price(state: ColoringState) -> float:
    in_reach = state.core.n <= _PRICED_VERTICES and state.target - state.bound <= _PRICED_GAP
    if not in_reach or state.core.density <= _THIN or state.planted:
        return float(in_reach)
    return 30 if state.target - state.bound == 1 and not _tight(state) else 12


def _weights(state: ColoringState) -> float:
    return 0.5 if state.core.density < _DENSE else 2 if _tight(state) else 25


def _class_samples(state: ColoringState) -> float:
    return 200 if state.planted else 0.1


def _matrices(state: ColoringState) -> float:
    return 0 if state.core.density > _VERY_DENSE else 0.3 if _tight(state) else 10 if state.planted else 1.5


def _odd_cycle(state: ColoringState) -> float:
    return FIRST / 10 if state.bound == 2 else 0


def _cliques(*, proving: bool) -> Methods:
    return [
        Method("greedy clique", partial(by_greedy_clique, proving=proving), always(1000 * FIRST)),
        Method("clique", partial(by_clique_search, proving=proving), _clique_search),
    ]


_GREEDY_CLIQUE, _CLIQUE_SEARCH = _cliques(proving=True)
_ODD_CYCLE = Method("odd cycle", tasks.by_odd_cycle, _odd_cycle)
_COMPLETION = Method("completion", tasks.by_completion, _completion)
_SCOUTS: Methods = [
    *(Method(f"{n} pivots", tasks.scouting(partial(PivotScout, depth=n)), _scout(f"{n} pivots")) for n in (1, 2, 3)),
    Method("beam", tasks.scouting(BeamScout), _scout("beam", beams_reach)),
    Method("fewer shared", tasks.scouting(partial(LeakScout, sign=-1)), _scout("fewer shared", leaks_show)),
    Method("more shared", tasks.scouting(partial(LeakScout, sign=1)), _scout("more shared", leaks_show)),
]
_WEIGHTED: Methods = [
    Method("weighted", asking(by_hot_weighted_search, "weighted search", one_fewer), _weighted, copies=True),
    Method("weighted restarts", asking(by_weighted_restarts, "weighted search", the_goal), _restarts, copies=True),
    Method("eviction", asking(by_eviction, "weighted search", the_goal), _eviction, copies=True),
]
_TABU: Methods = [
    Method("annealing", asking(by_annealing, "simulated annealing", the_goal), _annealing, copies=True),
    Method("repair", asking(by_repair, "tabu search", one_fewer), _repair),
    Method("long tenures", asking(by_long_tenures, "tabu search", the_goal), _long_tenures, copies=True),
    Method("breeding", asking(by_breeding, "tabu search", the_goal), _breeding, copies=True),
]
_BELIEFS = Method("bp", tasks.by_beliefs, _beliefs, start=_LOADING)
_DSATUR = Method("DSATUR", asking(tasks.by_dsatur, "DSATUR", one_fewer), _dsatur)
_BRANCH = Method("branch", asking(by_branching, "branch", the_bound, exact=True), _branch)
_SAT = Method("sat", asking(tasks.by_sat, "sat", the_bound, exact=True), _sat, start=_LOADING)
_PRICE = Method("price", asking(tasks.by_price, "price", the_bound, exact=True), _price, start=2 * _LOADING)
_CONES = Method("cones", tasks.by_cones, lambda state: 0.5 if state.core.density > _DENSE else 5)
_SAMPLES = Method("class samples", by_class_samples, _class_samples)
_WEIGHTS = Method("weights", by_weights, _weights, start=_LOADING)
_SPECTRAL = Method("spectral", colors_by_spectrum, _matrices, start=2 * _LOADING)
_THETA = Method("theta", partial(colors_by_theta, if_promising=True), _matrices, start=2 * _LOADING)

_PROVERS: Methods = [_ODD_CYCLE, _SAT, _PRICE, _CONES, _THETA, _SPECTRAL, _BRANCH, _SAMPLES, _WEIGHTS]

SEARCHES: dict[str, Methods] = {
    "auto": [*_after_peeling([_DSATUR, _BELIEFS, *_WEIGHTED, _COMPLETION, *_TABU]), *_SCOUTS],
    "beam": [*_after_peeling([Method("completion", tasks.by_completion, lambda s: _completion(s) or 1.5)]), *_SCOUTS],
    "tabu": _TABU,
    "weighted": _WEIGHTED,
}
"""The searches for a coloring that each value of ``method`` runs."""


def provers(method: str, *, all_of_them: bool) -> Methods:
    """The provers beside the searches of `method`: all, or only the quick ones that tell a search where to stop."""
    others = [_CLIQUE_SEARCH, *(_PROVERS if all_of_them else [_ODD_CYCLE])]
    return [_GREEDY_CLIQUE, *(_after_peeling(others) if method in ("auto", "beam") else others)]


def bounders(method: str, m: int | None) -> Methods:
    """The methods of `lower_bound`. A named one runs alone, and is the only one to prove anything."""
    if method == "auto":
        searches = [replace(search, share=partial(_scaled, search.share), copies=False) for search in SEARCHES["auto"]]
        return [*provers("auto", all_of_them=True), *searches]
    named: dict[str, Methods] = {
        "clique": [_GREEDY_CLIQUE, Method("clique", partial(by_clique_search, alone=True), always(1))],
        "trace": [Method("trace", partial(colors_by_trace, m=m), always(1))],
        "spectral": [_alone(_SPECTRAL)],
        "theta": [Method("theta", colors_by_theta, always(1))],
        "weights": [_SAMPLES, _alone(_WEIGHTS)],
        "branch": [*_cliques(proving=False), _alone(_BRANCH)],
        "sat": [*_cliques(proving=False), _alone(_SAT)],
        "price": [*_cliques(proving=False), _alone(_PRICE)],
        "cones": [*_cliques(proving=False), _ODD_CYCLE, _alone(_CONES)],
    }
    return named[method]


BOUNDS = ("auto", "clique", "trace", "spectral", "theta", "weights", "branch", "sat", "cones", "price")


def _alone(method: Method[ColoringState]) -> Method[ColoringState]:
    return replace(method, share=always(10), start=0)


def _scaled(share: Share, state: ColoringState) -> float:
    """In `lower_bound` a search only tells the provers where to stop, and which planting to prove."""
    huge = not state.core.sparse and is_slow_for_dsatur(state.core)
    if huge and not (state.peeling.classes or _peeling_pays(state)):
        return 0  # Nothing seems planted, and no bound will come near a coloring.
    return share(state) / 5
