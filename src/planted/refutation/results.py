"""Proved bounds, and their certificate files."""

import json
from dataclasses import dataclass, field
from typing import Any

from planted.runtime.files import PathLike, replacing
from planted.runtime.jit import Array


@dataclass(frozen=True)
class LowerBound:
    """A proved lower bound on the number of colors, or of cliques in a partition.

    Attributes
    ----------
    lower_bound : int
    method : str
        The method that proved it.
    refuted : bool or None
        Whether the q asked about is ruled out: True is the paper's NO, False its MAYBE. None if none was asked about.
    stopped_by : str
        ``"optimal"`` (a solution meets the bound), ``"goal"`` (q is refuted), ``"converged"`` (the method asked for
        has no more to give), ``"effort"``, ``"time_limit"`` or ``"interrupt"``.
    certificate : dict
        What the checker accepted, ready for `write_certificate` and `planted.verify`.
    details : dict
        From ``trace``: the ``m`` used, and with a q a floating-point ``f_estimate`` of the polynomial.
    labels : numpy.ndarray or None
        A solution with fewer classes than the one given, if the work turned one up.
    """

    lower_bound: int
    method: str
    refuted: bool | None
    stopped_by: str
    certificate: dict[str, Any] = field(repr=False)
    details: dict[str, float] = field(repr=False)
    labels: Array | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class UpperBound:
    """A proved upper bound on the size of a clique, or of an independent set.

    Attributes
    ----------
    upper_bound : int
    method, refuted, stopped_by, certificate, details
        As in `LowerBound`, for the k asked about.
    positions : numpy.ndarray
        The largest such set that was met, as positions from 0.
    """

    upper_bound: int
    method: str
    refuted: bool | None
    stopped_by: str
    certificate: dict[str, Any] = field(repr=False)
    details: dict[str, float] = field(repr=False)
    positions: Array = field(repr=False, compare=False)


def write_certificate(certificate: dict[str, Any], path: PathLike) -> None:
    """Write a result's ``certificate`` as JSON, one field a line, whole or not at all."""
    if not isinstance(certificate, dict):
        raise TypeError(f"certificate must be the .certificate of a result, got {type(certificate).__name__}")
    lines = (f"  {json.dumps(name)}: {json.dumps(value, separators=(',', ':'))}" for name, value in certificate.items())
    with replacing(path) as stream:
        stream.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())
