"""The library. Each function answers as its command does, in a DataFrame with the command's JSON columns."""

# ruff: noqa: F401 (`sim.__all__` lists these names, and `sim` fetches them from here on first use)
from sim.api.agents import endings, env, games, q_table, values
from sim.api.counts import indices
from sim.api.dealt import compare, count, evening, report, simulate
from sim.api.frames import plot
from sim.api.programs import audit
from sim.api.solved import balance, bias, chart, check, grade, hand, solve
from sim.errors import InputError
from sim.game.rules import Rules
