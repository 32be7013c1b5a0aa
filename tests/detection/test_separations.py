import math

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from planted.detection import separation
from planted.lowdegree import moment
from planted.models import CorrectedColoring, ErdosRenyi, PlantedClique, PlantedColoring, QuietColoring
from planted.shapes import as_shape

NULL = ErdosRenyi(40)


@pytest.mark.parametrize(
    ("model", "name"),
    [(CorrectedColoring(40, 5), "triangle"), (QuietColoring(40, 5), "4-cycle"), (PlantedClique(40, 15), "5-cycle")],
)
def test_simulated_moments_agree_with_exact_ones(model, name):
    result, copies = separation(name, model, NULL), as_shape(name).copies(40)
    expected = (
        (result.planted_mean, copies * moment(model, name)),
        (result.null_mean, 0),
        (result.null_variance, copies),
    )
    for estimate, exact in expected:
        assert abs(estimate.value - exact) < 4 * estimate.error
    assert result.null_mean.error == pytest.approx(math.sqrt(copies / result.trials), rel=0.25)


def test_ratio_and_roc_of_the_edge_count():
    result = separation(lambda graph: graph.edge_count, PlantedColoring(40, 20), NULL, trials=300)
    assert abs(result.ratio.value - math.sqrt(780) / 20) < 3 * result.ratio.error
    roc = result.roc
    assert result.auc.value == pytest.approx(mannwhitneyu(result.null_values, result.planted_values)[0] / 300**2)
    assert result.auc.value == pytest.approx(np.trapezoid(roc.true_positive_rate, roc.false_positive_rate))
    assert roc.true_positive_rate[20] == np.mean(result.planted_values <= roc.thresholds[20])
    assert roc.false_positive_error.min() > 0


def test_a_seed_gives_the_same_values_on_any_number_of_workers():
    one, three = (separation("paw", QuietColoring(40, 5), NULL, trials=10, workers=workers) for workers in (1, 3))
    assert (one.ratio, one.planted_mean) == (three.ratio, three.planted_mean)


def test_a_constant_statistic_separates_nothing():
    result = separation(lambda graph: 7, NULL, NULL, trials=5)
    assert (result.ratio, result.auc) == ((0, 0), (0.5, 0))


def test_a_time_limit_keeps_the_finished_trials():
    result = separation("edge", NULL, NULL, trials=10**9, time_limit=0)
    assert (result.trials, result.stopped_by) == (2, "time_limit")


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="same number of vertices"):
        separation("edge", ErdosRenyi(41), NULL)
    with pytest.raises(ValueError, match="finite number"):
        separation(lambda graph: math.nan, NULL, NULL)
    with pytest.raises(TypeError, match="must be a model"):
        separation("edge", "quiet", NULL)
