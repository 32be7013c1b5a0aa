"""Resumable sweeps, their plots, and the report that reproduces the paper."""

from planted.experiments.exponents import ThresholdFit, fit_threshold
from planted.experiments.figures import Plot, plot
from planted.experiments.plots import plot_advantage, plot_exponent, plot_heatmap, plot_success
from planted.experiments.report import Report, Section, reproduce
from planted.experiments.results import Results, read_store
from planted.experiments.runner import Replay, replay, sweep

__all__ = [
    "Plot",
    "Replay",
    "Report",
    "Results",
    "Section",
    "ThresholdFit",
    "fit_threshold",
    "plot",
    "plot_advantage",
    "plot_exponent",
    "plot_heatmap",
    "plot_success",
    "read_store",
    "replay",
    "reproduce",
    "sweep",
]
