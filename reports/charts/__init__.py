"""Charts in one style. Each function gives a `Chart`, and `render` draws them as one picture."""

from .canvas import Chart, render
from .games import heat_map, tie_readings, waterfall
from .hands import final_totals, hit_or_stand
from .rates import convergence, outcome_bars
from .sweeps import sweep, threshold_curve

__all__ = [
    "Chart",
    "convergence",
    "final_totals",
    "heat_map",
    "hit_or_stand",
    "outcome_bars",
    "render",
    "sweep",
    "threshold_curve",
    "tie_readings",
    "waterfall",
]
