import numpy as np
import pytest
from matplotlib.figure import Figure

from planted import PlantedColoring
from planted.pictures import draw_adjacency


@pytest.mark.parametrize("n", [60, 1500])
def test_sorting_shows_the_largest_class_as_an_empty_corner(n):
    sample, ax = PlantedColoring(n, 4).sample(rng=0), Figure().subplots()
    draw_adjacency(sample.graph, ax, labels=sample.labels)
    shades = ax.images[0].get_array()
    corner = np.bincount(sample.labels).max() * len(shades) // n
    assert shades[:corner, :corner].max() == 0 and 0.4 < shades[:corner, corner + 1 :].mean() < 0.6
