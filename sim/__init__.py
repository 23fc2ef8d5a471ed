"""Simulate and solve blackjack. docs/library.md describes each function."""

import sys as _sys
from typing import TYPE_CHECKING

from sim.version import __version__ as __version__

if TYPE_CHECKING:
    from sim.api.agents import endings, env, games, q_table, values
    from sim.api.counts import indices
    from sim.api.dealt import compare, count, evening, report, simulate
    from sim.api.frames import plot
    from sim.api.programs import audit
    from sim.api.solved import balance, bias, chart, check, grade, hand, solve
    from sim.errors import InputError
    from sim.game.rules import Rules

__all__ = [
    "InputError",
    "Rules",
    "audit",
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
    "indices",
    "plot",
    "q_table",
    "report",
    "simulate",
    "solve",
    "values",
]

if "gymnasium" in _sys.modules:  # it is too slow to load for those who don't use it
    from sim import envs as envs


def __getattr__(name: str) -> object:
    # The command shares this package, and mustn't wait for pandas and Numba before it needs them.
    if name not in __all__:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    from sim import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
