"""The built-in betting systems, written just as a user's are, and finding the one that a user means."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import TypeAlias

from sim import limits
from sim.errors import InputError, unknown
from sim.inputs.stakes import read_money
from sim.policy.bets import CENTS, System, system_from
from sim.policy.ramps import Ramp, read_ramp
from sim.strategies.python_files import file_and_function, function_in

BetSource: TypeAlias = "str | float | os.PathLike[str] | Mapping[int, float] | Callable[..., object]"


def flat() -> int:
    """Bets 1 on every hand."""
    return 1


def martingale(last_bet: float, last_result: float) -> float:
    """Doubles after a loss, and returns to 1 after a win."""
    return 2 * last_bet if last_result < 0 else 1 if last_result > 0 else last_bet or 1


def paroli(streak: int) -> int:
    """Doubles after a win, and returns to 1 after a loss or three wins."""
    return 1 << max(streak, 0) % 3


def dalembert(last_bet: float, last_result: float) -> float:
    """Bets one more after a loss, and one less after a win."""
    return max(1, last_bet + (last_result < 0) - (last_result > 0))


SYSTEMS = {
    each.__name__: replace(system_from(each, each.__name__), built_in=True)
    for each in (flat, martingale, paroli, dalembert)
}


def load_bet(source: BetSource) -> System | Ramp:
    if callable(source):
        return system_from(source, getattr(source, "__name__", type(source).__name__))
    if isinstance(source, Mapping):
        return read_ramp(source)
    if isinstance(source, Real) and not isinstance(source, bool):
        return _flat(float(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The argument bet can't be {source!r:.40}; give a name, a number, a ramp, a path or a function."
        )
    text = os.fspath(source).strip()
    if python := file_and_function(text):
        return replace(system_from(function_in(*python), text), seconds=limits.FILE_SECONDS)
    if (name := re.sub(r"[\W_]", "", text.lower())) in SYSTEMS:
        return SYSTEMS[name]
    if re.fullmatch(r"[-+]?(\d+|\d*\.\d\d?)", text):
        return _flat(float(text))
    if re.fullmatch(r"\d[^:=]*", text):  # such as 1k or 1,000
        return _flat(read_money(text, "bet"))
    if re.match(r"[-+\d\u2212]", text):
        return read_ramp(text)
    raise unknown("betting system", text, SYSTEMS)


def _flat(units: float) -> System:
    if not 1 / CENTS <= units <= limits.MONEY:
        raise InputError(f"The bet can't be {units:.12g}; bet from {1 / CENTS} to {limits.MONEY:,} units.")
    units = round(units * CENTS) / CENTS
    return System(f"flat {units:.12g}", partial(float, units), (), built_in=True)


def by_ramp(ramp: Ramp, sight: str) -> System:
    return System(str(ramp), partial(_on_ramp, ramp), (sight,), built_in=True)


def _on_ramp(ramp: Ramp, **seen: int) -> float:
    return ramp.bet(*seen.values())
