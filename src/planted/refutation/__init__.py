"""Proved bounds on the chromatic number and the clique number, each with a certificate."""

from planted.refutation.bounds import METHODS, best_bound, clique_bound, lower_bound, prove_maximum
from planted.refutation.matrix.theta.value import Theta, lovasz_theta
from planted.refutation.matrix.trace import trace_polynomial
from planted.refutation.results import LowerBound, UpperBound, write_certificate

__all__ = [
    "METHODS",
    "LowerBound",
    "Theta",
    "UpperBound",
    "best_bound",
    "clique_bound",
    "lovasz_theta",
    "lower_bound",
    "prove_maximum",
    "trace_polynomial",
    "write_certificate",
]
