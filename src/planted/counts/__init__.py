"""Signed subgraph counts, common neighbors and the spectrum, all on the bit matrix."""

from planted.counts.codegrees import common_neighbor_counts
from planted.counts.signed import signed_count
from planted.counts.spectrum import adjacency_product, extreme_eigenvalues_estimate

__all__ = ["adjacency_product", "common_neighbor_counts", "extreme_eigenvalues_estimate", "signed_count"]
