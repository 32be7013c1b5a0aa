"""Method ``price``: list the sets that can be classes, and then find a cover by them or prove that there is none."""

from dataclasses import replace
from typing import Any

import numpy as np

from planted.checker.heavy_sets import HeavySearch
from planted.checker.maximal_sets import MAX_VERTICES
from planted.checker.proofs.price import LEAF, MAX_SETS
from planted.checker.set_lists import CoverSearch, labels_from, narrowed, weigh
from planted.graph import bits
from planted.refutation.price.cases import Case
from planted.refutation.price.lists import STEP, Root, Sampler, full_cliques, list_sets
from planted.refutation.price.orbits import symmetric_coloring
from planted.refutation.price.race import Runner, first_answer
from planted.refutation.price.swaps import by_swaps
from planted.refutation.price.symmetry import small_groups
from planted.refutation.price.tree import Tree
from planted.refutation.price.weights import WIDEST_GAP, Pool
from planted.runtime.budget import Budget
from planted.runtime.effort import SECOND, Steps
from planted.runtime.jit import Array
from planted.runtime.streams import as_key, derive, generator
from planted.search.coloring.question import Answer, Question

_FEW_SETS = 100_000  # Up to this many, the simplex method over all the sets costs less than column generation.
_GLANCE = SECOND // 30
_LONGEST_LISTING = 20 * SECOND
_DEAREST_PRICING = 10 * SECOND  # If even the largest set costs more to prove, no listing will end.
_SAMPLING = SECOND // 8, SECOND // 2, 2 * SECOND
_COVERING_A_SAMPLE = 3  # The work of searching a sample, relative to that of drawing it.
_MOST_CORRECTIONS = 20
_SYMMETRY_SHARE = 4  # Its searches are far smaller than the others, so they succeed or end first.
_SETS_PER_VERTEX = 5, 25  # Local search is quicker with few sets, and may need more.
_SWAPPING_SHARE, _LONGEST_SWAPPING = 0.2, 1.5 * SECOND


def _proof(root: Root, pairs: list[int], weights: list[Array]) -> dict[str, Any]:
    return {
        "kind": "price",
        "colors": root.colors,
        "weights": root.weights.tolist(),
        "limit": root.limit,
        "cliques": root.cliques.ravel().tolist(),
        "tree": pairs,
        "tree_weights": np.concatenate(weights).tolist(),
    }


def _by_tree(root: Root, case: Case, budget: Budget) -> Steps[Answer]:
    tree = Tree(case)
    labels = yield from tree.run(budget)
    return _proof(root, *tree.in_preorder()) if tree.refuted else labels


def _by_fractions(root: Root, sets: Array, key: int, budget: Budget) -> Steps[Answer]:
    """The tree, with local search over the heaviest sets beside it, which finds colorings sooner."""
    n, colors = root.graph.n, root.colors
    yield from (case := Case.first(sets, n, colors)).solve()
    runners = [Runner(_by_tree(root, case, budget))]
    if len((kept := case.narrow()[0]).sets):
        for size in _SETS_PER_VERTEX:
            swapping = by_swaps(kept.heaviest(size * n).sets, n, colors, derive(key, size), _LONGEST_SWAPPING)
            runners.append(Runner(swapping, _SWAPPING_SHARE))
    return (yield from first_answer(runners, budget))


def _by_cover(root: Root, sets: Array) -> Steps[Answer]:
    """Exact cover, without a linear program. The tree of its proof is one leaf."""
    sets, limit = narrowed(sets, root.weights, root.colors)
    search = CoverSearch(sets, root.weights, limit, root.colors * limit)
    while search.cover is None:
        if search.refuted:
            return _proof(root, [LEAF, LEAF], [root.weights])
        yield search.advance(STEP)
    return labels_from(search.cover, root.graph.n)


def _by_symmetry(root: Root, sets: Array, groups: list[Array], budget: Budget) -> Steps[Array | None]:
    runners = [Runner(symmetric_coloring(sets, root.weights, root.colors, group)) for group in groups]
    return first_answer(runners, budget)


def _decide(root: Root, sets: Array, rng: np.random.Generator, budget: Budget) -> Steps[Answer]:
    """Decide from the whole list. The searches without a linear program stand a chance only with little slack."""
    if not len(sets):
        return _proof(root, [LEAF, LEAF], [np.ones(root.graph.n, np.int64)])
    by_fractions = _by_fractions(root, sets, as_key(rng), budget)
    if not _tight(root):
        return (yield from by_fractions)
    groups = yield from small_groups(root.graph, rng)
    by_symmetry = Runner[Answer](_by_symmetry(root, sets, groups, budget), _SYMMETRY_SHARE)
    runners: list[Runner[Answer]] = [Runner(_by_cover(root, sets)), by_symmetry, Runner(by_fractions)]
    return (yield from first_answer(runners, budget))


def _tight(root: Root) -> bool:
    """Whether the slack is less than two vertices of average weight."""
    return root.slack < 2 * root.weights.mean()


def _from_samples(root: Root, sampler: Sampler, rng: np.random.Generator, budget: Budget) -> Steps[Answer]:
    """With too many sets to list, a sample of them may still hold a symmetric coloring."""
    groups = (yield from small_groups(root.graph, rng)) if _tight(root) else []
    for work in _SAMPLING if groups else ():
        yield from sampler.run(work)
        search = Runner(_by_symmetry(root, sampler.sets, groups, budget))
        while not search.ended and search.progress < _COVERING_A_SAMPLE * work:
            yield search.take_turn()
        if search.result is not None:
            return search.result
    return None


def _steps(question: Question) -> Steps[Answer]:
    graph, colors, rng = question.graph, question.colors, generator(question.key, "price")
    cliques = yield from full_cliques(graph, colors)
    if cliques and len(cliques[0]) > colors:
        return {"kind": "clique", "vertices": cliques[0].tolist()}
    pool, equal = Pool(question), np.ones(graph.n, np.int64)
    yield from pool.search(equal, 0)
    root = Root(graph, colors, equal, pool.heaviest(equal), np.array(cliques, np.int64).reshape(-1, colors))
    if root.slack > 0:
        weightless = replace(root, weights=0 * equal, limit=1)
        if (sets := (yield from list_sets(weightless, _FEW_SETS, _GLANCE))) is not None:
            return (yield from _decide(weightless, sets, rng, question.budget))
        yield 20_000 * graph.n
        if HeavySearch(graph, equal, root.limit).work_estimate(question.budget, _DEAREST_PRICING) > _DEAREST_PRICING:
            return None
    for _ in range(_MOST_CORRECTIONS):
        if root.slack > 0:
            better = yield from pool.improve(root)
            if better is None or better.slack > WIDEST_GAP * better.limit:
                return None
            root = better
        if (sets := (yield from list_sets(root, MAX_SETS, _GLANCE))) is None:
            yield from (sampler := Sampler(root, rng)).run(_GLANCE)
            if sampler.count_estimate > MAX_SETS / 2:
                return (yield from _from_samples(root, sampler, rng, question.budget))
            if (sets := (yield from list_sets(root, MAX_SETS, _LONGEST_LISTING))) is None:
                return None
        loads = weigh(sets, root.weights)
        if loads.max(initial=0) <= root.limit:
            return (yield from _decide(root, sets, rng, question.budget))
        pool.sets += [bits.members(row) for row in sets[np.argsort(-loads, kind="stable")[: graph.n]]]
        root = replace(root, limit=int(loads.max()))  # Local search had missed a heavy set.
    return None


def by_price(question: Question) -> Steps[Answer]:
    """Find a coloring or prove that there is none, where the fractional chromatic number is close to the colors.

    It gives up on more than 512 vertices, on a wide gap, and where more than a million sets could be classes.
    """
    if question.graph.n <= question.colors:
        return np.arange(question.graph.n)
    if question.colors < 1 or question.graph.n > MAX_VERTICES:
        return None
    steps, work = _steps(question), 0.0
    while not question.budget.exhausted:
        try:
            work += next(steps)
        except StopIteration as end:
            return end.value
        if work >= STEP / 2:  # Most of the inner steps are too short to be worth a turn.
            yield work
            work = 0
    return None
