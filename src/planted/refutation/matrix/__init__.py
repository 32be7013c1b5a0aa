"""Bounds from a positive semidefinite matrix: the methods ``trace``, ``spectral`` and ``theta``."""
