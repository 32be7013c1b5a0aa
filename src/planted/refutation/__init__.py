"""Provers of bounds on the chromatic number and the clique number. Each is a task of the engine."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
