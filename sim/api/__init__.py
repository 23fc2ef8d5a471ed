"""The library. Each function answers as its command does, in a DataFrame with the command's JSON columns."""

from sim.api.agents import endings, env, games, q_table, values
from sim.api.dealt import compare, count, evening, report, simulate
from sim.api.frames import plot
from sim.api.solved import balance, bias, chart, check, grade, hand, solve
from sim.errors import InputError
from sim.game.rules import Rules

__all__ = [
    "InputError",
    "Rules",
    "balance",
    "bias",
    "chart",
    "check",
    "compare",
    "count",
    "endings",
    "env",
    "evening",
    "games",
    "grade",
    "hand",
    "plot",
    "q_table",
    "report",
    "simulate",
    "solve",
    "values",
]
