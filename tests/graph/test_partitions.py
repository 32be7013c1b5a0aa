from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from oracles import conflicts, same_partition

from planted import PlantedColoring
from planted.graph import Graph
from planted.graph.partitions import canonical_labels, classes_of, labels_of, movable, overlap

label_pairs = st.lists(st.tuples(st.integers(-1, 3), st.integers(-1, 3)), min_size=1, max_size=20).map(np.array)


@given(label_pairs)
def test_overlap_is_the_best_over_all_matchings(pairs):
    first, second = pairs.T
    assert overlap(first, second) == max(np.mean(np.array([*to, -1])[first] == second) for to in permutations(range(4)))


@given(label_pairs)
def test_relabeling_keeps_the_partition(pairs):
    labels = pairs[:, 0]
    assert same_partition(canonical_labels(labels), labels)
    assert same_partition(labels_of(classes_of(labels), len(labels)), labels)


def test_movable_vertices_are_those_with_another_proper_color():
    sample = PlantedColoring(65, 10).sample(rng=0)
    expected = [
        any(
            conflicts(sample.graph, np.where(np.arange(65) == v, c, sample.labels)) == 0
            for c in set(sample.labels) - {own}
        )
        for v, own in enumerate(sample.labels)
    ]
    assert movable(sample.graph, sample.labels).tolist() == expected and 0 < sum(expected) < 65


def test_a_neighbor_late_in_a_large_class_still_pins_a_vertex():
    labels = np.repeat([0, 1, 2], 100)
    adjacency = labels[:, None] != labels
    adjacency[:99, 150] = adjacency[150, :99] = False
    adjacency[:100, 250] = adjacency[250, :100] = False
    assert np.flatnonzero(movable(Graph.from_numpy(adjacency), labels)).tolist() == [250]
