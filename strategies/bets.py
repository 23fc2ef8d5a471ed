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
from sim.inputs.stakes import flat_ramp, is_in_figures, read_bet_in_figures
from sim.policy.bets import System, system_from
from sim.policy.ramps import SIZINGS, Ramp, read_ramp
from sim.strategies.python_files import file_and_function, function_in

BetSource: TypeAlias = "str | float | os.PathLike[str] | Mapping[int, float] | Callable[..., object]"


def flat() -> int:
    """Bets one unit on every hand."""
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
        return _flat(flat_ramp(float(source)))
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The argument bet can't be {source!r:.40}; give a name, a number, a ramp, a path or a function."
        )
    text = os.fspath(source).strip()
    if python := file_and_function(text):
        return replace(system_from(function_in(*python), text), seconds=limits.FILE_SECONDS)
    if (name := re.sub(r"[\W_]", "", text.lower())) in SYSTEMS:
        return SYSTEMS[name]
    if is_in_figures(text):
        ramp = read_bet_in_figures(text)
        return ramp if re.search("[:=]", text) else _flat(ramp)
    raise unknown("betting system", text, [*SYSTEMS, *SIZINGS])


def _flat(ramp: Ramp) -> System:
    """One amount on every hand, which needs no count."""
    return System(f"flat {ramp.largest:.12g}", partial(float, ramp.largest), (), built_in=True, ramp=ramp)
