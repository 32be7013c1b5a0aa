import math

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from strategies import both_storages

from planted.counts import adjacency_product, codegrees, common_neighbor_counts, extreme_eigenvalues_estimate, products
from planted.graph import Graph, bits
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
    monkeypatch.setattr(products, "_ROWS_PER_TABLE", 400)
    graph = ErdosRenyi(n).sample(rng=0).graph
    scales = np.append(0, np.logspace(-20, 20, 20))
    vectors = (np.random.default_rng(0).standard_normal((n, 21)) * scales).astype(np.float32)
    expected = graph.to_numpy() @ vectors.astype(float)
    product = adjacency_product(graph, vectors)
    assert np.all(np.abs(product - expected) <= 1e-4 * scales)
    assert_array_equal(adjacency_product(graph, vectors, Budget(workers=1)), product)
    assert_allclose(adjacency_product(graph, vectors[:, 5]), expected[:, 5], atol=1e-4 * scales[5])


@pytest.mark.parametrize("n", [1, 63, 64, 65, 130, 1030, 70_000])
@pytest.mark.parametrize("density", [0.5, 1])
def test_awkward_row_lengths_give_the_same_products_by_tables(n, density, monkeypatch):
    monkeypatch.setattr(codegrees, "_ROWS_PER_TABLE", 40)
    flags = np.random.default_rng(n).random((70, n)) < density
    rows = bits.pack(flags)
    products = codegrees._products_by_tables(codegrees.as_panel(rows[:64], n), rows)
    assert_array_equal(products, flags.astype(np.float32) @ flags[:64].T)


def test_a_product_of_one_sign_does_not_overflow():
    complete = Graph.from_edges(500, []).complement()
    assert_allclose(adjacency_product(complete, np.ones((500, 2))), 499, rtol=1e-6)


def test_awkward_graphs_have_the_products_of_their_dense_matrix():
    for reference, graph in both_storages():
        adjacency = nx.to_numpy_array(reference, range(graph.n))
        vectors = np.random.default_rng(0).standard_normal((graph.n, 19))
        assert_allclose(adjacency_product(graph, vectors), adjacency @ vectors, atol=1e-5)
        assert_allclose(adjacency_product(graph, vectors[:, 3]), adjacency @ vectors[:, 3], atol=1e-5)
        assert_array_equal(common_neighbor_counts(graph, range(graph.n)), adjacency @ adjacency)


def test_a_star_too_large_for_a_bit_matrix_has_its_known_eigenvalues():
    n = 300_000
    star = Graph.from_edges(n, np.column_stack([np.zeros(n - 1, int), np.arange(1, n)]))
    root = math.sqrt((n - 1) / 1e-15)
    assert_allclose(extreme_eigenvalues_estimate(star, p=1e-15), [-root, root], rtol=1e-6)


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
