import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from planted.models import MODELS, BlockModel, LabelModel, PlantedColoring, make_model

SIZES = {"gnp": {}, "clique": {"k": 3}, "partial": {"q": 2, "k": 3}}


@pytest.mark.parametrize("name", MODELS)
def test_models_are_frozen_values(name):
    model = make_model(name, n=10, p=0.5, **SIZES.get(name, {"q": 3}))
    assert {model} == {pickle.loads(pickle.dumps(model))}
    assert model.cliques == (name in ("clique", "cliques", "partial"))
    with pytest.raises(FrozenInstanceError):
        model.n = 11


def test_sizes_become_python_integers():
    model = PlantedColoring(1e6, np.int32(7))
    assert (type(model.n), type(model.q)) == (int, int) and model == PlantedColoring(10**6, 7)


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("colouring", {"n": 5}, "must be one of"),
        ("partial", {"n": 5}, "needs q .* and k"),
        ("gnp", {"n": 5, "q": 2}, "no parameter q"),
        ("quiet", {"n": 5, "q": 2, "p": 0.3}, "p = 1/2 only"),
        ("gnp", {"n": -1}, "n must be"),
        ("gnp", {"n": 2.5}, "n must be"),
        ("gnp", {"n": 5, "p": 1.5}, "p must be between"),
        ("flat", {"n": 5, "q": 2, "p": float("nan")}, "p must be a finite"),
        ("clique", {"n": 5, "k": 6}, "k must be between 1 and n=5"),
        ("partial", {"n": 5, "q": 2, "k": 3}, "need 6 vertices"),
        ("coloring", {"n": 5, "q": 0}, "q must be"),
        ("coloring", {"n": 5, "q": 6}, "q must be between 1 and n=5"),
        ("corrected", {"n": 5, "q": 1}, "at least 2"),
        ("corrected", {"n": 5, "q": 2, "p": 0.6}, "at most 1 - 1/q"),
        ("coloring", {"n": 10**12, "q": 2}, "100,000,000 vertices"),
    ],
)
def test_impossible_parameters_are_refused(name, parameters, cause):
    with pytest.raises(ValueError, match=cause):
        make_model(name, **parameters).sample(0)


@pytest.mark.parametrize(
    ("matrix", "weights", "cause"),
    [
        ([[0.5, 0.1], [0.2, 0.5]], None, "symmetric"),
        ([[0.5, 1.1], [1.1, 0.5]], None, "between 0 and 1"),
        ([[0.5, 0.1], [0.1]], None, "square"),
        ([], None, "square"),
        ([[0.5]], [1, 2], "weights"),
        (np.eye(2), [2, -1], "weights"),
        (np.eye(2), [0, 0], "weights"),
    ],
)
def test_a_bad_block_model_is_refused_when_defined(matrix, weights, cause):
    with pytest.raises(ValueError, match=cause):
        BlockModel(10, matrix, weights)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda q: {"a": 0, "": 4 / q}, "between 0 and 1"),
        (lambda q: {"a": 0}, "one entry for each"),
        (lambda q: {"a": 0, "b": 1, "": 1}, "one entry for each"),
        (lambda q: {"a": 0, "": 1 / (q - 3)}, "divides by zero"),
    ],
)
def test_a_bad_table_is_refused_when_defined(rule, cause):
    class Mine(LabelModel):
        table = staticmethod(rule)

    with pytest.raises(ValueError, match=cause):
        Mine(10, 3)


@pytest.mark.parametrize("name", [name for name in MODELS if name not in ("quiet", "whitened")])
def test_p_may_follow_the_sizes(name):
    sizes = SIZES.get(name, {"q": 3})
    assert MODELS[name](10, *sizes.values(), 0.25) == make_model(name, n=10, p=0.25, **sizes)
