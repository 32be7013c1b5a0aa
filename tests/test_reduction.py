from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import chisquare

from planted import ErdosRenyi, PlantedClique, find_cliques
from planted.reduction import add_cliques, decide_planted_clique, detect_one_clique


@pytest.mark.parametrize(
    ("source", "cliques"), [(PlantedClique(2, 2), 2), (ErdosRenyi(2), 1), (PlantedClique(3, 2), 2)]
)
def test_the_padded_graph_has_the_law_of_definition_2_4(source, cliques):
    n = source.n + 2
    pairs = list(combinations(range(n), 2))
    law = np.zeros(2 ** len(pairs))
    for order in permutations(range(n)):
        forced = sum(1 << pairs.index(tuple(sorted(order[2 * i : 2 * i + 2]))) for i in range(cliques))
        law += np.arange(law.size) & forced == forced
    rng, trials = np.random.default_rng(0), 1500 if n == 4 else 4000
    seen = Counter()
    for _ in range(trials):
        graph = add_cliques(source.sample(rng=rng).graph, 1, 2, rng=rng).graph
        seen[sum(1 << pairs.index(tuple(edge)) for edge in graph.edges().tolist())] += 1
    assert all(law[code] for code in seen)
    support = np.flatnonzero(law)
    assert chisquare([seen[code] for code in support], trials * law[support] / law.sum()).pvalue > 0.001


def test_padding_keeps_the_original_graph():
    graph = ErdosRenyi(65).sample(rng=0).graph
    padding = add_cliques(graph, 5, 100, rng=0)
    assert padding.graph.subgraph(np.argsort(padding.origin)[500:]) == graph


def test_recovery_decides_planted_clique():
    planted, plain = PlantedClique(120, 20).sample(rng=0).graph, ErdosRenyi(120).sample(rng=0).graph
    assert decide_planted_clique(planted, 20, 4) and not decide_planted_clique(plain, 20, 4)
    assert not decide_planted_clique(plain, 20, 4, recovery=lambda graph: np.arange(graph.n) % 4)


def test_counting_cliques_detects_one():
    def test(graph):
        return find_cliques(graph, 20, count=3, effort=0.1).reached

    assert detect_one_clique(PlantedClique(120, 20).sample(rng=0).graph, 20, 2, test)
    assert not detect_one_clique(ErdosRenyi(120).sample(rng=0).graph, 20, 2, test)
