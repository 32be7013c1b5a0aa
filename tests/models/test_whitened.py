import math

import numpy as np
import pytest

from planted.counts import signed_count
from planted.models import QuietColoring
from planted.models.whitened import WhitenedColoring
from planted.shapes import SHAPE_NAMES, as_shape


def is_proper(sample):
    return not sample.graph.to_numpy()[sample.labels[:, None] == sample.labels].any()


def z_scores(model, samples):
    graphs = [model.sample(seed).graph for seed in range(samples)]
    return {
        name: np.array([signed_count(graph, name) for graph in graphs]) / math.sqrt(as_shape(name).copies(model.n))
        for name in SHAPE_NAMES[:-1]
    }


def test_counts_have_the_nulls_mean_and_spread_where_quiet_is_loud():
    assert z_scores(QuietColoring(200, 18), 10)["4-cycle"].mean() > 3
    for name, z in z_scores(WhitenedColoring(200, 18), 60).items():
        assert abs(z.mean()) < 0.5 and 0.7 < z.std() < 1.3, name


@pytest.mark.parametrize(("n", "q"), [(0, 1), (1, 1), (2, 2), (3, 2), (4, 4), (64, 12), (65, 65)])
def test_the_coloring_survives(n, q):
    sample = WhitenedColoring(n, q).sample(rng=0)
    assert sample.graph.n == n and is_proper(sample) and set(sample.labels) <= set(range(q))


def test_a_seed_gives_the_same_graph_on_any_number_of_workers():
    model = WhitenedColoring(1030, 70)
    assert model.sample(rng=1, workers=1).graph == model.sample(rng=1, workers=3).graph


@pytest.mark.parametrize("q", [1, 3])
def test_too_few_colors_give_a_warning_and_a_proper_coloring(q):
    with pytest.warns(UserWarning, match="too few colors"):
        assert is_proper(WhitenedColoring(100, q).sample(rng=0))


def test_impossible_sizes_are_refused():
    with pytest.raises(ValueError, match="q must be"):
        WhitenedColoring(10, 11)
    with pytest.raises(ValueError, match="at most 5,000"):
        WhitenedColoring(5001, 100).sample()
