"""Bets and bankrolls, as people type them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from sim import limits
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count
from sim.policy.ramps import Ramp, read_ramp

SomeRamps: TypeAlias = "str | Mapping[int, float] | Sequence[str | Mapping[int, float]] | None"

COUNTERS_BANKROLL, USUAL_SPREAD = 1000, 12


@dataclass(frozen=True)
class Staking:
    """How a counter bets."""

    ramps: list[Ramp]
    spreads: list[int]  # for each, the best ramp from 1 to it is to be found
    bankroll: int


def read_staking(
    bet: SomeRamps = None, spread: Amount | Sequence[Amount] | None = None, bankroll: Amount | None = None
) -> Staking:
    ramps = list(dict.fromkeys(map(_ramp, one_or_more(bet, "bet"))))
    spreads = [read_money(each, "spread") for each in one_or_more(spread, "spread")]
    return Staking(
        ramps,
        list(dict.fromkeys(spreads or [USUAL_SPREAD] * (not ramps))),
        COUNTERS_BANKROLL if bankroll is None else read_money(bankroll, "bankroll"),
    )


def read_money(given: Amount, what: str) -> int:
    return read_count(given, what, most=limits.MONEY)


def one_or_more(given: Any, argument: str) -> list[Any]:
    if isinstance(given, list | tuple | range) and not given:
        raise InputError(f"The argument {argument} is an empty list; give one or more, or leave it out.")
    return list(given) if isinstance(given, list | tuple | range) else [] if given is None else [given]


def _ramp(given: object) -> Ramp:
    if isinstance(given, str) and given.strip().lower() == "flat":
        return Ramp(((0, 1),))
    return read_ramp(given if isinstance(given, Mapping) else str(given))
