"""Telling planted graphs from random ones, and from each other."""

from planted.counts import extreme_eigenvalues_estimate, signed_count
from planted.detection.battery import detect
from planted.detection.edges import EdgeTest, edge_test
from planted.detection.results import BetheTest, Detection, EigenvalueTest, ShapeTest
from planted.detection.separations import Estimate, Roc, Separation, separation

__all__ = [
    "BetheTest",
    "Detection",
    "EdgeTest",
    "EigenvalueTest",
    "Estimate",
    "Roc",
    "Separation",
    "ShapeTest",
    "detect",
    "edge_test",
    "extreme_eigenvalues_estimate",
    "separation",
    "signed_count",
]
