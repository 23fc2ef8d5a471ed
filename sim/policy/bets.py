"""What a betting system is, and asking one for its bets."""

import math
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from inspect import Parameter
from numbers import Real
from typing import Any

from sim import limits
from sim.errors import InputError, TooLargeError, nearest
from sim.policy.parameters import is_placeholder, is_required
from sim.policy.purity import draws_random_numbers
from sim.policy.signatures import VARIADIC, open_parameters
from sim.policy.tracebacks import error_and_line
from sim.prose import listed

BET_SIGHTS = "bankroll", "last_bet", "last_result", "streak", "true_count", "running_count"
CENTS = 100  # to a unit. Bets are rounded to these

Situation = tuple[float, ...]  # the values of what a system looks at

_MOST_RECHECKED = 2000


@dataclass(frozen=True)
class System:
    name: str
    bet: Callable[..., object] | None  # None on a cluster's worker, which is never sent a user's code
    looks_at: tuple[str, ...]  # in the order of BET_SIGHTS
    built_in: bool = False


class UnaskableError(Exception):
    """A situation is new, and the function isn't here to ask."""


def system_from(function: Callable[..., object], name: str) -> System:
    """The system that a plain function plays."""
    try:
        parameters = open_parameters(function)
    except (TypeError, ValueError):
        raise InputError(f"The bet {name} is not a Python function; wrap it in a def.") from None
    for parameter in parameters:
        if fault := _fault_in(parameter):
            raise InputError(f"The bet {name} has the parameter {parameter.name!r}, {fault}")
    named = {parameter.name for parameter in parameters}
    return System(name, function, tuple(sight for sight in BET_SIGHTS if sight in named))


def _fault_in(parameter: Parameter) -> str | None:
    if parameter.kind in VARIADIC:
        return (
            "which would stay empty; name each thing that it looks at." if parameter.name.strip("_") else None
        )
    if parameter.kind is parameter.POSITIONAL_ONLY:
        return "which can't be given by name; remove the / from its parameters."
    if parameter.name in BET_SIGHTS:
        return None
    meant = nearest(parameter.name, BET_SIGHTS, likeness=0.7)
    if not (is_required(parameter) or (is_placeholder(parameter.default) and meant)):
        return None  # a setting of its own
    return f"which no bet is given; {f'did you mean {meant!r}?' if meant else _CHOICE}"


_CHOICE = f"choose from {listed(BET_SIGHTS, 'or')}."


class Bettor:
    """One system's bets, in cents. It is asked once about each situation, whichever thread meets that."""

    def __init__(self, system: System, bets: dict[Situation, float] | None = None) -> None:
        self.system, self.bets, self._asking = system, bets or {}, threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Bettor, (
            self.system if self.system.built_in else replace(self.system, bet=None),
            dict(self.bets),
        )

    def wanted(self, situations: Iterable[Situation]) -> list[float]:
        with self._asking:
            bets = self.bets
            wanted = [
                bets[each] if each in bets else bets.setdefault(each, self._ask(each)) for each in situations
            ]
        if len(bets) > limits.BET_SITUATIONS:
            raise TooLargeError(
                f"The bet {self.system.name} meets more than the limit of {limits.BET_SITUATIONS:,} "
                "situations; have it look at less or bet whole units, or set a --goal."
            )
        return wanted

    def check_purity(self) -> None:
        """A random or stateful function would be frozen into an arbitrary one."""
        if self.system.built_in or not self.bets:
            return
        assert self.system.bet
        if draws_random_numbers(self.system.bet, list(self.bets)[:_MOST_RECHECKED], self._ask_again):
            raise self._impure("draws random numbers")

    def _ask_again(self, situation: Situation) -> None:
        if self._ask(situation) != self.bets[situation]:
            raise self._impure(f"is random or keeps state, as it changed its bet{self._at(situation)}")

    def _ask(self, situation: Situation) -> float:
        if self.system.bet is None:
            raise UnaskableError
        seen = {name: _plain(value) for name, value in zip(self.system.looks_at, situation, strict=True)}
        try:
            bet: Any = self.system.bet(**seen)
            # A system that repeats its last bet must open with something.
            if bet == 0 and seen.get("last_bet") == 0 == seen.get("last_result", 0):
                bet = self.system.bet(**seen | {"last_bet": 1})
        except (Exception, SystemExit) as error:
            raise InputError(
                f"The bet {self.system.name} raised {error_and_line(error)}{self._at(situation)}; fix it."
            ) from None
        if isinstance(bet, bool) or not isinstance(bet, Real) or bet < 0 or bet != bet:
            raise InputError(
                f"The bet {self.system.name} returned {bet!r:.40}{self._at(situation)}; "
                "return a number of units, which may be 0 to sit out but not negative."
            )
        return math.inf if not bet < 1e300 else float(round(float(bet) * CENTS))

    def _at(self, situation: Situation) -> str:
        seen = zip(self.system.looks_at, situation, strict=True)
        return f" at {', '.join(f'{name}={_plain(value)}' for name, value in seen)}" if situation else ""

    def _impure(self, fault: str) -> InputError:
        return InputError(f"The bet {self.system.name} {fault}; make it a pure function of what it names.")


def _plain(value: float) -> float:
    return int(value) if value.is_integer() else value
