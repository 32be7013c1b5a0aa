"""Heuristic searches for sets and colorings."""
