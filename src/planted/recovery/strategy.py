"""The `auto`, `beam` and `tabu` methods: peeling and local search take turns, each twice as long as the last."""

from planted.recovery.chance import loose_count
from planted.recovery.endgame import complete, extraction_cost
from planted.recovery.incumbent import Incumbent
from planted.recovery.peeling import Peeling
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND, SHORTEST_STEP, default_effort
from planted.runtime.streams import derive
from planted.search.coloring.descent import Descent, polish
from planted.search.coloring.portfolio import few_color_trials, suits_annealing

_LONGEST_TURN = 3600 * SECOND


class _PeelingTrack:
    """Peel until nothing has turned up for a while, then complete the classes to a coloring."""

    def __init__(self, best: Incumbent, budget: Budget, key: int) -> None:
        self._best, self._budget, self._key = best, budget, key
        self.peeling = Peeling(best.graph, budget)
        if best.peeling:
            self.peeling.resume(best.peeling)
        best.peeling = self.peeling

    def shortest_turn(self) -> float:
        """A drought shorter than this does not justify the cost of a completion."""
        graph, size = self._best.graph, self.peeling.remainder.size
        return 4 * SHORTEST_STEP + graph.n**2 / 8 + max(50 * min(size, 1200) ** 2, extraction_cost(size, graph.density))

    def run(self, turn: float, completing: bool) -> float:
        """Take one turn, which a new class prolongs. Return its work."""
        peeling, graph = self.peeling, self._best.graph
        known, start = len(peeling.classes), peeling.work
        patience = min(turn, 4 * default_effort(peeling.remainder.size))
        while (
            not (peeling.finished or self._budget.exhausted) and min(peeling.drought, peeling.work - start) < patience
        ):
            peeling.step()
            if len(peeling.classes) > known:
                turn = patience = self.shortest_turn()
        extracting = extraction_cost(peeling.remainder.size, graph.density) > 0
        if not (peeling.classes or completing or extracting):
            return peeling.work - start
        self._key = derive(self._key, "next")
        labels = complete(graph, peeling.classes, self._budget, self._key, work=turn, floor=self._best.enough)
        steps = [f"{count} classes by {finder}" for finder, count in peeling.finders.most_common()]
        self._best.offer(labels, ", ".join(steps + ["large sets taken out"] * extracting + ["tabu search"]))
        return peeling.work - start + turn


class _LocalTrack:
    """The general colorer on the whole graph. With a goal, most of its work goes straight at that."""

    def __init__(self, best: Incumbent, budget: Budget, key: int) -> None:
        self._best, self._budget, self._key = best, budget, key
        self._descents = [(Descent(best.graph, best.labels, budget, derive(key, "descent")), 1.0)]
        self._trials = few_color_trials(best.graph, budget, key) if suits_annealing(best.graph) else None
        self._credit = 0.0
        if best.goal is not None:
            aimed = Descent(best.graph, best.labels, budget, derive(key, "goal"), goal=best.goal)
            self._descents = [(aimed, 0.9), (self._descents[0][0], 0.1)]

    def run(self, turn: float) -> float:
        """Take one turn, and return its work."""
        best = self._best
        self._credit += turn
        while self._trials and self._credit > 0 and best.settled_by is None and not self._budget.exhausted:
            found, work = next(self._trials)
            self._credit -= work
            if found is not None:
                best.offer(found, "simulated annealing")
        for descent, share in self._descents:
            descent.offer(best.labels)
            if best.settled_by is None and descent.run(turn * share, best.enough):
                # A planted coloring may be a class or two away, and must not be taken for it.
                labels = polish(best.graph, descent.labels, self._budget, self._key, work=turn / 16, floor=best.enough)
                best.offer(labels, "tabu search")
        return turn * (2 if self._trials else 1)


def _confirm(best: Incumbent, budget: Budget, key: int, work_so_far: float) -> None:
    """Try harder to dissolve a class before stopping at a planting. Its smallest classes may still be mixed up.

    Mixed classes leave many vertices movable, so the work grows with their number, and is nothing if there are none.
    """
    loose = loose_count(best.graph, best.labels)
    if work := min(work_so_far * 10 * loose / best.graph.n + default_effort(loose) / 2, 4 * SECOND):
        best.offer(polish(best.graph, best.labels, budget, key, work=work, floor=best.enough), best.found_by)


def take_turns(best: Incumbent, budget: Budget, key: int, *, effort: float, peel: bool, local: bool) -> None:
    """Improve `best` until it is settled, or the budget ends, or `effort` is spent without a convincing new class."""
    if best.settled_by or budget.exhausted:
        return
    peeler = _PeelingTrack(best, budget, derive(key, "peel")) if peel else None
    searcher = _LocalTrack(best, budget, derive(key, "local")) if local else None
    # Local search gets most of the work, unless the graph is too large for it to compete or classes are turning up.
    local_share = 0.5 if extraction_cost(best.graph.n, best.graph.density) else 8
    # On a large graph even one step of local search is long, so it waits until peeling has had as much.
    first_local_turn = min(56 * best.graph.n**2, SECOND) if peel and local_share < 1 else 0
    turn, spent, allowed = peeler.shortest_turn() if peeler else 4 * SHORTEST_STEP, 0.0, effort
    while best.settled_by is None and not budget.exhausted and (budget.timed or spent < allowed - effort / 20):
        turn = turn if budget.timed else min(turn, (allowed - spent) / (1.5 + local_share))
        if peeler:
            known, convinced_at = len(peeler.peeling.classes), peeler.peeling.convinced_at
            spent += peeler.run(turn, completing=not local)
            if len(peeler.peeling.classes) > known:
                turn = peeler.shortest_turn()
                local_share = min(local_share, 2) if peeler.peeling.evident else local_share
            allowed = spent + effort if peeler.peeling.convinced_at > convinced_at else allowed
        if searcher and best.settled_by is None and turn >= first_local_turn:
            spent += searcher.run(turn * local_share)
        if best.settled_by == "planted":
            _confirm(best, budget, derive(key, "confirm"), spent)
        turn = min(2 * turn, _LONGEST_TURN)
