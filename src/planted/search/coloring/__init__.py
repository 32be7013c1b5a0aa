"""Searches for a coloring."""
