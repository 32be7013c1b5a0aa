import numpy as np
import pytest
from refutation_oracles import heaviest_independent_set, random_graph

from planted.runtime.budget import Budget
from planted.search.sets.heavy import heavy_sets


@pytest.mark.parametrize(("n", "p"), [(1, 0), (9, 0), (9, 1), (63, 0.5), (64, 0.4), (65, 0.8)])
def test_the_sets_are_distinct_independent_and_led_by_the_heaviest(n, p):
    graph, weights = random_graph(n, p, n), np.random.default_rng(n).integers(1, 1000, n)
    heaviest = heaviest_independent_set(graph, weights)
    sets = heavy_sets(graph, weights, Budget(), 0, work=3e6, floor=heaviest * 3 // 4, most=20)
    totals = [weights[members].sum() for members in sets]
    assert totals[0] == heaviest and totals == sorted(totals, reverse=True) and totals[-1] > heaviest * 3 // 4
    assert len({tuple(members) for members in sets}) == len(sets) <= 20
    assert not any(graph.to_numpy()[np.ix_(members, members)].any() for members in sets)
