import math
from dataclasses import dataclass
from fractions import Fraction

import pytest
from laws import Lopsided

from planted import models
from planted.lowdegree import advantage_squared, moment, symbolic_moment, threshold
from planted.shapes import connected_shapes


@pytest.mark.parametrize(
    ("name", "exponent", "shapes"),
    [
        ("cliques", 1, ("edge",)),
        ("coloring", 1, ("edge",)),
        ("corrected", Fraction(3, 4), ("triangle",)),
        ("quiet", Fraction(2, 3), ("4-cycle", "K4")),
        ("gnp", None, ()),
    ],
)
def test_the_papers_thresholds(name, exponent, shapes):
    result = threshold(name)
    assert (result.exponent, result.shapes, result.complete) == (exponent, shapes, True)


def test_q_against_q_plus_l_turns_at_q_squared_near_l_n():
    result = threshold("cliques", versus=True)
    assert (result.exponent, result.shapes, result.statement) == (Fraction(1, 2), ("edge",), "loud for q^2 below ℓn")


def test_all_shapes_tie_for_one_clique():
    result = threshold(models.PlantedClique, degree=5)
    assert result.exponent == Fraction(1, 2) and len(result.shapes) == 22 and "k above" in result.statement


class Squared(models.LabelModel):
    def coordinates(self, q):
        return {"a": q**2}

    def table(self, q):
        return {"a": 0, "": 0.5 + 0.5 / (q**2 - 1)}


@pytest.mark.parametrize("kind", [models.PlantedColoring, models.CorrectedColoring, models.QuietColoring, Squared])
def test_the_exact_advantage_turns_at_the_derived_exponent(kind):
    digits = int(96 * threshold(kind).exponent)
    assert advantage_squared(kind(10**96, 10 ** (digits + 1)), 7).excess < 0.01
    assert advantage_squared(kind(10**96, 10 ** (digits - 1)), 7).excess > 10


def test_a_moment_that_does_not_vanish_is_loud_for_every_q():
    assert threshold(Lopsided).exponent == math.inf


@pytest.mark.parametrize(
    "model", [models.PartialCliques(1000, 5, 60), models.BlockModel(500, [[0.6, 0.4], [0.4, 0.6]])]
)
def test_sized_models_rank_their_shapes(model):
    result = threshold(model)
    loudest = max(connected_shapes(6), key=lambda shape: shape.copies(model.n) * moment(model, shape) ** 2)
    values = [item.value for item in result.contributions]
    assert result.exponent is None and loudest.name in result.shapes and values == sorted(values, reverse=True)


@pytest.mark.parametrize(("name", "cause"), [("partial", "sizes"), ("flat", "detect"), ("whitened", "detect")])
def test_refusals(name, cause):
    with pytest.raises(ValueError, match=cause):
        threshold(name)


class Fading(models.LabelModel):
    """Its triangles turn loud at n^(3/8). With the gap taken for a constant, they would at n^(3/4)."""

    def gap(self):
        return self.n**-0.25 / 2

    def table(self, q):
        return {"a": 1 / 2 - self.gap(), "": 1 / 2 + self.gap() / (q - 1)}


class FadingLate(Fading):
    def gap(self):
        return min(0.25, 1e30 / self.n)


@dataclass(frozen=True)
class FadingStored(Fading):
    def __post_init__(self):
        object.__setattr__(self, "stored", 1 / math.log(self.n) ** 2)
        super().__post_init__()

    def gap(self):
        return self.stored


@pytest.mark.parametrize("kind", [Fading, FadingLate, FadingStored])
def test_a_table_that_depends_on_n_gets_no_exponent(kind):
    with pytest.raises(ValueError, match="depends on n"):
        threshold(kind)
    result = threshold(kind(10**4, 20))
    assert (result.exponent, result.complete) == (None, False) and "depends on n" in result.statement
    assert result.contributions


class OwnQ(models.LabelModel):
    def table(self, q):
        return {"a": 0, "": self.q / (2 * (self.q - 1))}


@dataclass(frozen=True)
class StoredQ(models.LabelModel):
    def __post_init__(self):
        object.__setattr__(self, "between", Fraction(self.q, 2 * self.q - 2))
        super().__post_init__()

    def table(self, q):
        return {"a": 0, "": self.between}


def test_a_table_that_reads_the_models_own_q_is_not_taken_for_a_constant():
    assert threshold(OwnQ).exponent == Fraction(3, 4)
    assert symbolic_moment(OwnQ(100, 5), "triangle")(11) == Fraction(-1, 100)
    assert threshold(StoredQ(100, 5)).exponent is None
    with pytest.raises(ValueError, match="rational function of q"):
        symbolic_moment(StoredQ(100, 5), "triangle")
