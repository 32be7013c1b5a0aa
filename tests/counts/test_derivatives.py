import numpy as np
import pytest

from planted.counts import signed_count
from planted.counts.derivatives import derivatives
from planted.graph import Graph
from planted.models import ErdosRenyi
from planted.runtime.budget import Budget


@pytest.mark.parametrize("n", [4, 13, 65])
def test_a_flip_changes_each_count_by_twice_its_derivative(n):
    graph = ErdosRenyi(n, p=0.4).sample(rng=n).graph
    i, j = (ends[-70:] for ends in np.tril_indices(n, -1))
    slopes = derivatives(graph, i, j, Budget())
    assert len(slopes) == 9
    for pair, (u, v) in enumerate(zip(i, j, strict=True)):
        adjacency = graph.to_numpy()
        adjacency[u, v] = adjacency[v, u] = not adjacency[u, v]
        flipped, step = Graph.from_numpy(adjacency), 2 if adjacency[u, v] else -2
        for name, slope in slopes.items():
            assert signed_count(flipped, name) - signed_count(graph, name) == step * slope[pair], name
