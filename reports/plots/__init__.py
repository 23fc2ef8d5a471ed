"""Plots in one style. Each function gives a `Plot`, and `render` draws them as one picture."""

from sim.reports.plots import backend as backend  # before anything imports Matplotlib
from sim.reports.plots.canvas import Plot, draw_in, figure_of, render
from sim.reports.plots.choosing import plots_of

__all__ = ["Plot", "draw_in", "figure_of", "plots_of", "render"]
