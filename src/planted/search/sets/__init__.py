"""Searches for cliques and independent sets."""
