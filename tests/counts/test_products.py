import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from planted.counts import adjacency_product, common_neighbor_counts, extreme_eigenvalues_estimate, spectrum
from planted.counts.sparse import adjacency_matrix
from planted.graph import Graph
from planted.models import ErdosRenyi, PlantedColoring
from planted.runtime.budget import Budget

SIZES = [0, 1, 63, 64, 65, 1030]


@pytest.mark.parametrize("n", SIZES)
def test_common_neighbors_match_the_matrix_square(n):
    graph = ErdosRenyi(n).sample(rng=0).graph
    adjacency, vertices = graph.to_numpy().astype(float), np.arange(n)[::-1][:130]
    assert_array_equal(common_neighbor_counts(graph, vertices), adjacency[vertices] @ adjacency)


@pytest.mark.parametrize("n", SIZES)
def test_products_match_the_dense_matrix(n, monkeypatch):
    monkeypatch.setattr(spectrum, "_ROWS_PER_TABLE", 400)
    graph = ErdosRenyi(n).sample(rng=0).graph
    scales = np.append(0, np.logspace(-20, 20, 20))
    vectors = (np.random.default_rng(0).standard_normal((n, 21)) * scales).astype(np.float32)
    expected = graph.to_numpy() @ vectors.astype(float)
    product = adjacency_product(graph, vectors)
    assert np.all(np.abs(product - expected) <= 1e-4 * scales)
    assert_array_equal(adjacency_product(graph, vectors, Budget(workers=1)), product)
    assert_allclose(adjacency_product(graph, vectors[:, 5]), expected[:, 5], atol=1e-4 * scales[5])


def test_a_product_of_one_sign_does_not_overflow():
    complete = Graph.from_edges(500, []).complement()
    assert_allclose(adjacency_product(complete, np.ones((500, 2))), 499, rtol=1e-6)


@pytest.mark.parametrize("n", SIZES)
def test_the_sparse_matrix_is_the_adjacency_matrix(n):
    graph = ErdosRenyi(n, p=0.02).sample(rng=0).graph
    assert_array_equal(adjacency_matrix(graph).toarray(), graph.to_numpy())


@pytest.mark.parametrize(
    ("model", "p"),
    [
        (ErdosRenyi(30), 0.5),
        (ErdosRenyi(500), 0.5),
        (PlantedColoring(500, 5), 0.4),
        (PlantedColoring(500, 2, p=1), 0.5),
        (ErdosRenyi(500, p=0), 0.5),
        (ErdosRenyi(1030, p=0.01), 0.01),
    ],
)
def test_extreme_eigenvalues_match_a_dense_solver(model, p):
    graph = model.sample(rng=0).graph
    values = np.linalg.eigvalsh((graph.to_numpy() - p * (1 - np.eye(graph.n))) / math.sqrt(p * (1 - p)))
    assert_allclose(extreme_eigenvalues_estimate(graph, p=p), values[[0, -1]], rtol=1e-3)
