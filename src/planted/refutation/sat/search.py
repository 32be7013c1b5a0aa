"""One long attempt at a question, and beside it short ones that start afresh.

The time of an attempt has a heavy tail: with another clique fixed, or another order, it may be a hundred times less.
"""

import math
import warnings
from contextlib import closing
from itertools import count

import numpy as np

from planted.checker.encoding import MAX_PAIRS
from planted.refutation.sat.attempts import MAX_CLAUSES, attempt, formulate
from planted.refutation.sat.layout import first_clique, rival_clique
from planted.runtime.effort import SECOND, SHORTEST_STEP, Steps
from planted.runtime.streams import derive
from planted.search.coloring.question import Answer, Question

_FIRST_TURN = SECOND // 6  # A few times what it takes to start a process and load a modest formula.
_CLAUSE_WORK = 1000  # Added to that for each clause: three times its loading, so that it is not loaded in vain.
_LARGEST_RESTARTED = 1_000_000  # Clauses. A second solver for more would take too much memory.
_RIVAL_SHARE = 1 / 8  # Of a short turn, at most, goes to finding its clique.
_GROWTH = 1.3  # Of the long attempt's turns. The short ones keep their length, and so come to cost next to nothing.


def _advance(steps: Steps[Answer], allowed: float) -> Steps[tuple[bool, Answer]]:
    """Run `steps` for some work. Return whether they ended, and with what."""
    try:
        while allowed > 0:
            allowed -= (work := next(steps))
            yield work
    except StopIteration as end:
        return True, end.value
    return False, None


def _decide(question: Question) -> Steps[Answer]:
    graph, colors = question.graph, min(question.colors, question.graph.n)
    if graph.n == 0:
        return np.empty(0, np.int64)
    if graph.n * colors > MAX_PAIRS or graph.edge_count > MAX_CLAUSES:
        return None
    clique = yield from first_clique(graph, np.asarray(question.clique), colors, question.key)
    formula = yield from formulate(graph, colors, clique, question.key)
    if formula is None:
        return None
    length = _FIRST_TURN + _CLAUSE_WORK * formula.size if formula.size <= _LARGEST_RESTARTED else math.inf
    with closing(attempt(formula, question.budget, question.key)) as main:
        for turn in count(1):
            ended, answer = yield from _advance(main, length * _GROWTH**turn)
            if ended:
                break
            key = derive(question.key, turn)
            rival = yield from rival_clique(graph, clique, key, _RIVAL_SHARE * length)
            if other := (yield from formulate(graph, colors, rival, key)):
                with closing(attempt(other, question.budget, key)) as short:
                    _, answer = yield from _advance(short, length)
            if answer is not None:
                break
    return answer


def by_sat(question: Question) -> Steps[Answer]:
    """Color the graph or prove that it cannot be done, by clause learning.

    Gives up past the limits on the formula and the proof, and when the budget runs out. It also gives up, with a
    warning, if the solver cannot get its process or its temporary file. A lack of memory is a MemoryError.
    """
    work = 0.0
    with closing(_decide(question)) as steps:
        try:
            while not question.budget.exhausted:
                work += next(steps)
                if work >= SHORTEST_STEP:
                    yield work
                    work = 0.0
        except StopIteration as end:
            return end.value
        except (OSError, EOFError) as error:
            if not question.budget.exhausted:
                cause = "its process ended" if isinstance(error, EOFError | BrokenPipeError) else error
                warnings.warn(f"clause learning was given up: {cause}", stacklevel=2)
    return None
