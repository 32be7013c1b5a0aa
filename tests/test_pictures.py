import numpy as np
import pytest
from matplotlib.figure import Figure

from planted import Graph, PlantedColoring
from planted.pictures import draw_adjacency


@pytest.mark.parametrize("n", [60, 1500])
def test_sorting_shows_the_largest_class_as_an_empty_corner(n):
    sample, ax = PlantedColoring(n, 4).sample(rng=0), Figure().subplots()
    draw_adjacency(sample.graph, ax, labels=sample.labels)
    shades = ax.images[0].get_array()
    corner = np.bincount(sample.labels).max() * len(shades) // n
    assert shades[:corner, :corner].max() == 0 and 0.4 < shades[:corner, corner + 1 :].mean() < 0.6


def test_a_sparse_graph_shows_its_classes_with_no_bit_matrix():
    n, rng = 300_000, np.random.default_rng(0)
    labels, pairs = rng.permutation(np.repeat([7, 2], [n // 4, 3 * n // 4])), rng.integers(n, size=(n, 2))
    graph, ax = Graph.from_edges(n, pairs[labels[pairs[:, 0]] != labels[pairs[:, 1]]]), Figure().subplots()
    draw_adjacency(graph, ax, labels=labels)
    shades = ax.images[0].get_array()
    corner = 3 * len(shades) // 4
    assert shades[:corner, :corner].max() == 0 == shades[corner + 1 :, corner + 1 :].max()
    assert shades[:corner, corner + 1 :].mean() == pytest.approx(2 / n, rel=0.02)
