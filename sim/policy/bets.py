"""What a betting system is, and asking one for its bets."""

import math
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter
from numbers import Real
from typing import Any

from sim import limits
from sim.errors import InputError, TooLargeError, nearest
from sim.policy.parameters import is_placeholder, is_required
from sim.policy.purity import draws_random_numbers
from sim.policy.ramps import Ramp
from sim.policy.signatures import VARIADIC, open_parameters
from sim.policy.timeouts import TimeLimitError, time_limit
from sim.policy.tracebacks import error_and_line
from sim.prose import listed

BET_SIGHTS = "bankroll", "last_bet", "last_result", "streak", "true_count", "running_count"
CENTS = 100  # in a bet of 1. Bets are rounded to whole cents
NO_BET_YET = -1.0  # `last_bet` in the situation of an evening's first hand. A function is given 0

Situation = tuple[float, ...]  # the values of what a system looks at

_MOST_RECHECKED = 2000


@dataclass(frozen=True)
class System:
    name: str
    bet: Callable[..., object] | None  # None on a cluster's worker, which is never sent a user's code
    looks_at: tuple[str, ...]  # in the order of BET_SIGHTS
    built_in: bool = False
    seconds: float | None = None  # that it may take over one bet
    unit: int = 1  # the money that its function counts as 1, in what it sees and in what it bets
    ramp: Ramp | None = None  # its bets, if those are amounts that go by the count alone, or never change


class UnaskableError(Exception):
    """A situation is new, and the function isn't here to ask."""


class _NoBetYet(int):
    """The 0 that `last_bet` is on the first hand, marked so that we can tell when a function hands it back.

    A martingale that answers `last_bet` there means to open with 1, and one that answers `2 * last_bet`
    with 2. Any other 0 sits the hand out.
    """

    opening_bet: Any = 1

    def __mul__(self, factor: Any) -> "_NoBetYet":
        product = _NoBetYet()
        product.opening_bet = self.opening_bet * factor
        return product

    __rmul__ = __mul__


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


def by_ramp(ramp: Ramp, sight: str) -> System:
    return System(str(ramp), partial(_on_ramp, ramp), (sight,), built_in=True, ramp=ramp)


def _on_ramp(ramp: Ramp, **seen: int) -> float:
    return ramp.bet(*seen.values())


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
        """Ask again. Bets are kept, which is right only if they never change."""
        if self.system.built_in or not self.bets:
            return
        assert self.system.bet
        if draws_random_numbers(self.system.bet, list(self.bets)[:_MOST_RECHECKED], self._ask_again):
            raise self._impure("draws random numbers")

    def check_that_it_opens(self) -> None:
        """A function that builds each bet from the last, as in `int(1.5 * last_bet)`, may never leave 0."""
        if "last_bet" in self.system.looks_at and self.bets and not any(self.bets.values()):
            raise InputError(
                f"The bet {self.system.name} sits every hand out, as last_bet is 0 until it has bet; "
                "give it an opening bet, as in (last_bet or 1)."
            )

    def _ask_again(self, situation: Situation) -> None:
        if self._ask(situation) != self.bets[situation]:
            raise self._impure(f"is random or keeps state, as it changed its bet{self._at(situation)}")

    def _ask(self, situation: Situation) -> float:
        if self.system.bet is None:
            raise UnaskableError
        seen = self._arguments(situation)
        try:
            with time_limit(self.system.seconds):
                bet: Any = self.system.bet(**seen)
        except TimeLimitError:
            raise InputError(
                f"The bet {self.system.name} gave no answer in {self.system.seconds} seconds"
                f"{self._at(situation)}; look for an endless loop."
            ) from None
        except (Exception, SystemExit) as error:
            raise InputError(
                f"The bet {self.system.name} raised {error_and_line(error)}{self._at(situation)}; fix it."
            ) from None
        if isinstance(bet, _NoBetYet):
            bet = bet.opening_bet
        if isinstance(bet, bool) or not isinstance(bet, Real) or bet < 0 or bet != bet:
            raise InputError(
                f"The bet {self.system.name} returned {bet!r:.40}{self._at(situation)}; "
                "return a number of units, which may be 0 to sit out but not negative."
            )
        return math.inf if not bet < 1e300 else float(round(float(bet) * CENTS) * self.system.unit)

    def _arguments(self, situation: Situation) -> dict[str, float]:
        seen = {}
        for name, value in zip(self.system.looks_at, situation, strict=True):
            in_units = value / self.system.unit if name in ("bankroll", "last_bet") else value
            seen[name] = _NoBetYet() if (name, value) == ("last_bet", NO_BET_YET) else _plain(in_units)
        return seen

    def _at(self, situation: Situation) -> str:
        seen = self._arguments(situation).items()
        return f" at {', '.join(f'{name}={value}' for name, value in seen)}" if situation else ""

    def _impure(self, fault: str) -> InputError:
        return InputError(f"The bet {self.system.name} {fault}; make it a pure function of what it names.")


def _plain(value: float) -> float:
    return int(value) if value.is_integer() else value
