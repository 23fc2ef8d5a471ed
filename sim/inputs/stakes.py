"""Bets and bankrolls, as people type them.

Every amount is in the same money as the bets. A unit is the spread's smallest bet, or 1 without a spread.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from sim import limits
from sim.errors import InputError
from sim.inputs.money import currency_of, read_money, read_risk, read_spread, without_currency
from sim.inputs.numbers import Amount, read_count
from sim.inputs.sweeps import check_rows
from sim.policy.bets import CENTS
from sim.policy.ramps import BEST, SIZINGS, Ramp, Sizing, Spread, read_ramp

SomeRamps: TypeAlias = "Amount | Mapping[int, float] | Sequence[Amount | Mapping[int, float]] | None"

COUNTERS_UNITS, EVENINGS_UNITS = 1000, 100  # in a bankroll that isn't given
USUAL_SPREAD, USUAL_RISK, GAMES_AN_HOUR = Spread(1, 12), 0.05, 100
EVENINGS_HANDS, USUAL_EVENINGS = 100, 10**6
_TABLE_MINIMUMS = 1, 2, 5, 10, 25, 50, 100, 200, 500, 1000


@dataclass(frozen=True)
class Staking:
    """How a counter bets, and what the counter wants to know about the money."""

    bets: list[Ramp | Sizing]
    states_spread: bool
    bankroll: int
    states_bankroll: bool  # or else it is the default
    risk: float  # of ruin, that the counter would accept
    per_hour: int  # games
    currency: str


def read_staking(
    bet: SomeRamps = None,
    spread: Amount | Sequence[Amount] | None = None,
    bankroll: Amount | None = None,
    risk: float | str | None = None,
    per_hour: Amount | None = None,
) -> Staking:
    typed_bets, typed_spreads = one_or_more(bet, "bet"), one_or_more(spread, "spread")
    currency = currency_of([*filter(is_in_figures, typed_bets), *typed_spreads, bankroll])
    spreads = list(map(read_spread, typed_spreads))
    unit = min((each.smallest for each in spreads), default=1)
    money = COUNTERS_UNITS * unit if bankroll is None else read_money(bankroll, "bankroll")
    usual = usual_spread(money, currency)
    bets: list[Ramp | Sizing] = []
    for each in typed_bets:
        if name := sizing_named(each):
            bets += [Sizing(name, within) for within in spreads or [usual]]
        elif str(each).strip().lower() == "flat":
            bets.append(flat_ramp(unit if spreads else usual.smallest))
        else:
            bets.append(_ramp(each, unit))
        check_rows(len(bets))
    if not any(isinstance(each, Sizing) for each in bets):  # then each spread asks for its best bets
        bets += [Sizing(BEST, within) for within in (spreads if spreads or bets else [usual])]
    return Staking(
        list(dict.fromkeys(bets)),
        bool(spreads),
        money,
        bankroll is not None,
        USUAL_RISK if risk is None else read_risk(risk),
        read_count(
            GAMES_AN_HOUR if per_hour is None else per_hour, "number of games an hour", most=limits.HANDS
        ),
        currency,
    )


def usual_spread(bankroll: int, currency: str) -> Spread:
    """1 to 12 units. In a currency, a unit is the highest table minimum that the bankroll has 1,000 of."""
    affordable = [each for each in _TABLE_MINIMUMS if COUNTERS_UNITS * each <= bankroll]
    unit = max(affordable) if currency and affordable else 1
    return Spread(unit, unit * USUAL_SPREAD.largest)


class Evening(NamedTuple):
    """What a player may bet, and when the player goes home."""

    hands: int = EVENINGS_HANDS
    bankroll: int = EVENINGS_UNITS
    goal: int | None = None
    max_bet: int | None = None
    min_bet: int | None = None  # if there is a spread
    currency: str = ""

    @property
    def unit(self) -> int:
        return self.min_bet or 1

    @property
    def spread(self) -> Spread:
        """For the bets that sim works out."""
        return Spread(self.unit, self.max_bet) if self.max_bet else usual_spread(self.bankroll, self.currency)


def read_evening(
    hands: Amount | None = None,
    bankroll: Amount | None = None,
    goal: Amount | None = None,
    max_bet: Amount | None = None,
    spread: Amount | Sequence[Amount] | None = None,
    bet: object = None,
) -> Evening:
    """The evening that these options describe. `bet` is looked at only for a currency sign."""
    if (spreads := one_or_more(spread, "spread"))[1:]:
        raise InputError("An evening has one spread; write its smallest and largest bet as '25-300'.")
    min_bet, largest = read_spread(spreads[0]) if spreads else (None, None)
    limit = None if max_bet is None else read_money(max_bet, "largest bet")
    evening = Evening(
        EVENINGS_HANDS if hands is None else read_count(hands, "number of hands", most=limits.HANDS),
        EVENINGS_UNITS * (min_bet or 1) if bankroll is None else read_money(bankroll, "bankroll"),
        None if goal is None else read_money(goal, "goal"),
        min(filter(None, [largest, limit]), default=None),
        min_bet,
        currency_of([*filter(is_in_figures, one_or_more(bet, "bet")), *spreads, bankroll, goal, max_bet]),
    )
    for what, amount in ("bankroll", evening.bankroll), ("largest bet", evening.spread.largest):
        if amount < evening.unit:
            raise InputError(
                f"The {what} of {amount:,} is below the spread's smallest bet of {evening.unit:,}; "
                "give every amount in the same money."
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


def one_or_more(given: Any, argument: str) -> list[Any]:
    if not isinstance(given, list | tuple | range):
        return [] if given is None else [given]
    if not given:
        raise InputError(f"The argument {argument} is an empty list; give one or more, or leave it out.")
    if given[limits.ROWS :]:
        raise InputError(f"The argument {argument} lists more than the limit of {limits.ROWS:,}; give fewer.")
    return list(given)


def sizing_named(bet: object) -> str | None:
    """`half-kelly` for `Half Kelly`, and so on. None for any other kind of bet."""
    name = re.sub(r"[\W_]", "", bet.lower()) if isinstance(bet, str) else None
    return next((each for each in SIZINGS if each.replace("-", "") == name), None)


def is_in_figures(bet: object) -> bool:
    """Whether it is an amount or a ramp, and not a name or a file."""
    return isinstance(bet, str) and bool(re.match(r"[-+.\d\u2212](?!.*\.py)", without_currency(bet)))


def read_bet_in_figures(text: str) -> Ramp:
    """A ramp, or one amount to bet at every count."""
    figures = without_currency(text)
    if re.search("[:=]", figures):
        return read_ramp(figures)
    if re.fullmatch(r"[-+]?(\d+|\d*\.\d\d?)", figures):
        return flat_ramp(float(figures))
    if re.fullmatch(r"\d[\d,]* *(-|to) *\d[\d,]*", figures):
        raise InputError(f"The bet {text!r:.40} is a range; give it as the spread.")
    return flat_ramp(read_money(text, "bet"))


def flat_ramp(bet: float) -> Ramp:
    if not 1 / CENTS <= bet <= limits.MONEY:
        raise InputError(f"The bet can't be {bet:.12g}; bet from {1 / CENTS} to {limits.MONEY:,}.")
    return Ramp(((0, round(bet * CENTS) / CENTS),))


def check_smallest_bet(ramp: Ramp, unit: int) -> None:
    """Refuse a ramp such as 0:1,2:4 beside a spread of 25-300, as it would be scored as $1 and $4."""
    if unit > 1 and ramp.smallest_placed < unit:
        raise InputError(
            f"A bet of {ramp.smallest_placed:g} is below the spread's smallest bet of {unit:,}; "
            f"write bets in money, as in 0:{unit},2:{4 * unit}."
        )


def _ramp(given: object, unit: int) -> Ramp:
    if isinstance(given, Mapping):
        ramp = read_ramp(given)
    elif is_in_figures(text := str(given).strip()):
        ramp = read_bet_in_figures(text)
    else:
        raise InputError(
            f"The bet {text!r:.40} is not a ramp; write COUNT:BET pairs, as in 0:1,1:2,2:4, "
            "or choose flat, best, kelly or half-kelly."
        )
    check_smallest_bet(ramp, unit)
    return ramp
