"""The rules of an evening's money, for the kernel and the solver alike. They take numbers, or arrays of them.

Bets are in cents. A bankroll is in *chips*, which are small enough for every payout to be a whole number of
them: where a natural pays 3:2, a chip is half a cent.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from sim.jit import inlined
from sim.policy.bets import CENTS, NO_BET_YET

FIRST_LAST_BET = NO_BET_YET * CENTS  # what an evening starts with as its last bet


class Terms(NamedTuple):
    hands: int  # the most in an evening
    chips: float  # to a cent
    bankroll: float  # at the start, in chips
    goal: float  # in chips
    max_bet: float  # in cents
    min_bet: float  # in cents. A player with less is ruined

    @property
    def unit(self) -> float:
        """The chips in an amount of 1."""
        return CENTS * self.chips


def terms_of(
    hands: int,
    bankroll: int,
    goal: int | None,
    max_bet: int | None,
    payoffs: Sequence[float],
    min_bet: int = 1,
) -> Terms:
    chips = float(math.lcm(*(Fraction(payoff).limit_denominator(10**4).denominator for payoff in payoffs)))
    unit = CENTS * chips
    bets = float(max_bet or math.inf) * CENTS, float(min_bet) * CENTS
    return Terms(hands, chips, bankroll * unit, (goal or math.inf) * unit, *bets)


def gains_of(terms: Terms, payoffs: Any) -> Any:
    """In chips, for a bet of a cent. A sum of payouts is whole but for its rounding."""
    gains = np.asarray(payoffs) * terms.chips
    return np.where(abs(gains - np.rint(gains)) < 1e-6, np.rint(gains), gains)


@inlined
def placed(terms: Terms, bankroll: Any, wanted: Any) -> Any:
    """The opening bet is cut down to what the player has."""
    return np.minimum(np.minimum(wanted, terms.max_bet), np.floor(bankroll / terms.chips))


@inlined
def can_pay(terms: Terms, bankroll: Any, bet: Any, extra: float) -> Any:
    """Whether the bankroll covers the opening bet, and `extra` times as much again. There is no credit."""
    return bet * (1 + extra) * terms.chips <= bankroll


@inlined
def streak_after(streak: Any, gain: Any) -> Any:
    """A tie leaves it as it was."""
    return streak * (streak * gain >= 0) + np.sign(gain)


@inlined
def is_ruined(terms: Terms, bankroll: Any) -> Any:
    return bankroll < terms.min_bet * terms.chips


@inlined
def has_reached_goal(terms: Terms, bankroll: Any) -> Any:
    return bankroll >= terms.goal


def in_python(rule: Any) -> Any:
    """One of the rules above, to call on arrays without compiling it."""
    return rule.py_func
