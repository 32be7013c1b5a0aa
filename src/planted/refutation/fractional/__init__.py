"""Bounds from vertex weights that no independent set can carry much of: the fractional chromatic number."""
