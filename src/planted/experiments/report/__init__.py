"""The paper, reproduced: one module for each group of results, and one that sets them as a page."""

from planted.experiments.report.assembly import Report, reproduce
from planted.experiments.report.lab import Section

__all__ = ["Report", "Section", "reproduce"]
