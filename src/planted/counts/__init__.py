"""Signed subgraph counts, common neighbors and the spectrum."""

from planted.counts.codegrees import common_neighbor_counts
from planted.counts.products import adjacency_product
from planted.counts.signed import signed_count
from planted.counts.spectrum import extreme_eigenvalues_estimate

__all__ = ["adjacency_product", "common_neighbor_counts", "extreme_eigenvalues_estimate", "signed_count"]
