"""Bets and bankrolls, as people type them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from sim import limits
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count
from sim.policy.ramps import Ramp, read_ramp

SomeRamps: TypeAlias = "str | Mapping[int, float] | Sequence[str | Mapping[int, float]] | None"

COUNTERS_BANKROLL, USUAL_SPREAD = 1000, 12
EVENINGS_HANDS, EVENINGS_BANKROLL, USUAL_EVENINGS = 100, 100, 10**6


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
        list(dict.fromkeys(spreads if spreads or ramps else [USUAL_SPREAD])),
        COUNTERS_BANKROLL if bankroll is None else read_money(bankroll, "bankroll"),
    )


class Evening(NamedTuple):
    """When a player goes home. Amounts are in units."""

    hands: int
    bankroll: int
    goal: int | None
    max_bet: int | None


def read_evening(
    hands: Amount | None = None,
    bankroll: Amount | None = None,
    goal: Amount | None = None,
    max_bet: Amount | None = None,
) -> Evening:
    evening = Evening(
        EVENINGS_HANDS if hands is None else read_count(hands, "number of hands", most=limits.HANDS),
        EVENINGS_BANKROLL if bankroll is None else read_money(bankroll, "bankroll"),
        None if goal is None else read_money(goal, "goal"),
        None if max_bet is None else read_money(max_bet, "largest bet"),
    )
    if evening.goal is not None and evening.goal <= evening.bankroll:
        raise InputError(
            f"The goal of {evening.goal:,} is not above the bankroll of {evening.bankroll:,}; "
            "give the whole amount to go home with."
        )
    return evening


def read_evenings(given: Amount | None, evening: Evening) -> int:
    most = limits.GAMES // evening.hands
    return USUAL_EVENINGS if given is None else read_count(given, "number of evenings", most=most)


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
