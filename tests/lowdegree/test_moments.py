import math
import pickle
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from laws import Lopsided, mean, pairs

from planted import models
from planted.lowdegree import moment, symbolic_moment, to_decimal, to_text
from planted.shapes import all_shapes, block_shapes


@pytest.mark.parametrize(
    "model",
    [
        models.ErdosRenyi(4),
        models.PlantedClique(5, 4),
        models.PartialCliques(5, 2, 2),
        models.MultipleCliques(4, 3),
        models.PlantedColoring(4, 5),
        models.CorrectedColoring(4, 3),
        models.QuietColoring(4, 3),
        Lopsided(4, 2),
        models.BlockModel(4, [[0.9, 0.2, 0], [0.2, 0.5, 1], [0, 1, 1 / 3]], [1, 2, 3]),
    ],
    ids=str,
)
def test_moments_match_the_exact_law(model):
    for shape in all_shapes(10, vertices=model.n):
        assert moment(model, shape, null_p=0.5) == mean(model, [pairs(model.n).index(edge) for edge in shape.edges])


def test_a_label_model_and_its_block_matrix_have_the_same_moments():
    class Three(models.LabelModel):
        def coordinates(self, q):
            return {"a": q / 2, "b": 2, "c": q - 2}

        def table(self, q):
            return {"": 0.5, "a": 0, "b": 0.25, "c": 1, "ab": 1 / q, "ac": 0.7, "bc": 0.1, "abc": 1 - 1 / q**2}

    def agreement(s, t):
        return "".join(name for bit, name in enumerate("abc") if not (s ^ t) >> bit & 1)

    model = Three(10, 4)
    blocks = models.BlockModel(10, [[model.table(Fraction(4))[agreement(s, t)] for s in range(8)] for t in range(8)])
    for shape in [*all_shapes(4), *block_shapes(7)]:
        assert moment(model, shape) == symbolic_moment(model, shape)(4) == moment(blocks, shape, null_p=0.5)


@pytest.mark.parametrize(
    "rule", [lambda q: 1 / math.sqrt(q), lambda q: 0.25 if q == 16 else 0, lambda q: 1 / np.log2(q)]
)
def test_a_table_that_is_not_rational_in_q_still_has_exact_moments(rule):
    class Mine(models.LabelModel):
        def table(self, q):
            return {"a": 1, "": rule(q)}

    assert moment(Mine(100, 16), "edge") == Fraction(1, 16) - Fraction(15, 16) / 2
    with pytest.raises(ValueError, match="rational function"):
        symbolic_moment(Mine(100, 16), "edge")


def test_symbolic_moments_print_what_sympy_reads_and_pickle():
    for model in (Lopsided(9, 7), models.QuietColoring(9, 7), models.CorrectedColoring(9, 7)):
        for shape in all_shapes(3):
            function = symbolic_moment(model, shape)
            assert sympy.sympify(str(function)).subs("q", 7) == moment(model, shape)
            assert pickle.loads(pickle.dumps(function)) == function


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (models.FlatColoring(10, 2), "no exact moments.*detect"),
        (models.WhitenedColoring(10, 2), "no exact moments.*detect"),
        (models.PlantedColoring(10, 2, p=1), "strictly between 0 and 1"),
        (models.PlantedClique(2, 2), "no copy"),
    ],
    ids=str,
)
def test_refusals(model, cause):
    with pytest.raises(ValueError, match=cause):
        moment(model, "triangle")


@given(st.fractions(), st.integers(-400, 400), st.integers(1, 25))
def test_decimals_are_correctly_rounded(fraction, power, digits):
    value = fraction * Fraction(10) ** power
    assert to_decimal(value, digits) == Context(digits).divide(Decimal(value.numerator), Decimal(value.denominator))


def test_text():
    assert [to_text(value, 5) for value in (Fraction(0), Fraction(1200), Fraction(10**5000, 3), math.inf)] == [
        "0",
        "1200",
        "3.3333e+4999",
        "inf",
    ]
