"""Plots in one style. Each function gives a `Plot`, and `render` draws them as one picture."""

from sim.reports.plots import backend as backend  # before anything imports Matplotlib
from sim.reports.plots.canvas import Plot, figure_of, narrowed, render
from sim.reports.plots.choosing import plots_of
from sim.reports.plots.counts import edges_by_count
from sim.reports.plots.evenings import chance_ahead
from sim.reports.plots.games import heat_map, tie_readings, waterfall
from sim.reports.plots.hands import final_totals, move_grid
from sim.reports.plots.rankings import remedies
from sim.reports.plots.rates import convergence, outcome_bars
from sim.reports.plots.sweeps import sweep, threshold_curve

__all__ = [
    "Plot",
    "chance_ahead",
    "convergence",
    "edges_by_count",
    "figure_of",
    "final_totals",
    "heat_map",
    "move_grid",
    "narrowed",
    "outcome_bars",
    "plots_of",
    "remedies",
    "render",
    "sweep",
    "threshold_curve",
    "tie_readings",
    "waterfall",
]
