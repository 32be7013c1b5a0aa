import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest

from planted.shapes.covers import MAX_MARKED_DEGREE, marks_of
from planted.shapes.rooted import family_of


def least_copy(edges, roots, n):
    """A name for a rooted shape, by trying every numbering that keeps the roots first."""
    orders = (a + b for a in permutations(range(roots)) for b in permutations(range(roots, n)))
    return min(tuple(sorted(tuple(sorted((order[u], order[v]))) for u, v in edges)) for order in orders)


@pytest.mark.parametrize("roots", [0, 1, 2])
def test_a_family_holds_each_subgraph_once(roots):
    family, pairs = family_of(roots, 4, 5), list(combinations(range(5), 2))
    expected = Counter(least_copy(edges, roots, 5) for size in range(5) for edges in combinations(pairs, size))
    names = [least_copy(shape.edges, roots, 5) for shape in family.shapes]
    assert len(names) == len(expected) and dict(zip(names, family.copies(5), strict=True)) == expected
    values = {name: index**2 for index, name in enumerate(names)}
    sums = family.sum_over_subsets(np.array(list(values.values()), object), Fraction(2, 3))
    for shape, total in zip(family.shapes, sums, strict=True):
        parts = [part for size in range(5) for part in combinations(shape.edges, size)]
        terms = (values[least_copy(part, roots, 5)] * Fraction(2, 3) ** (shape.degree - len(part)) for part in parts)
        assert total == 3**4 * sum(terms)


@pytest.mark.parametrize("roots", [0, 1, 2])
def test_the_copies_add_up_to_all_subgraphs(roots):
    family = family_of(roots, 7, 1000)
    totals = [family.copies(1000)[family.degrees == degree].sum() for degree in range(8)]
    assert totals == [math.comb(math.comb(1000, 2), degree) for degree in range(8)]


@pytest.mark.parametrize("roots", [0, 1, 2])
def test_marks_tell_small_shapes_apart(roots):
    family = family_of(roots, MAX_MARKED_DEGREE[roots], 100)
    assert len(set(marks_of(family).tolist())) == len(family)
