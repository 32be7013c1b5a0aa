import numpy as np
import pytest

from planted.checker.semidefinite import is_semidefinite, margin
from planted.runtime.budget import Budget


def accepts(matrix, budget=None):
    largest = int(np.abs(matrix).max(initial=1))
    return is_semidefinite(lambda rows, columns: matrix[rows, columns], len(matrix), largest, budget or Budget())


@pytest.mark.parametrize("n", [2, 7, 255, 256, 257, 600])
@pytest.mark.parametrize("rank", [1, 0.5, 0.99])
def test_the_margin_suffices_and_the_least_deficit_is_caught(n, rank):
    """A Gram matrix of fewer than n vectors has least eigenvalue exactly 0."""
    columns = 1 if rank == 1 else int(rank * n)
    vectors = np.random.default_rng(n).integers(-1, 2, (n, columns)) * int((2**29 / columns) ** 0.5)
    vectors[0, 0] = int((2**29 / columns) ** 0.5)
    gram = (vectors.astype(float) @ vectors.T).astype(np.int64)
    identity = np.eye(n, dtype=np.int64)
    assert accepts(gram + int(margin(n) * gram.max()) * identity)
    assert not accepts(gram - identity)


def test_a_fault_between_distant_rows_is_caught():
    matrix = 100 * np.eye(600, dtype=np.int64)
    matrix[3, 590] = matrix[590, 3] = 99
    assert accepts(matrix)
    matrix[3, 590] = matrix[590, 3] = 101
    assert not accepts(matrix)


def test_a_wrong_panel_cannot_make_it_accept(monkeypatch):
    """With no panel, each corner factors well, and only the remainder below it shows the fault."""
    monkeypatch.setattr(np.linalg, "inv", np.zeros_like)
    matrix = 100 * np.eye(300, dtype=np.int64)
    assert accepts(matrix)
    matrix[3, 290] = matrix[290, 3] = 101
    assert not accepts(matrix)


def test_a_wrong_factor_cannot_make_it_accept(monkeypatch):
    indefinite = np.array([[2, 3], [3, 2]])
    for factor in (
        [[0, 0], [0, 0]],
        [[1, 0], [0, 1]],
        [[np.nan, 0], [0, 1]],
        [[2.0**25, 0], [2.0**25, 1]],
        np.eye(2) * 1e30,
    ):
        monkeypatch.setattr(np.linalg, "cholesky", lambda _, factor=factor: np.array(factor, float))
        assert not accepts(indefinite)


def test_a_check_without_time_accepts_nothing():
    assert not accepts(np.eye(3), Budget(time_limit=0))
