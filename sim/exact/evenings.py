"""Exact chances for an evening of independent games: probability is pushed forward, a hand at a time."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

import numpy as np

from sim.errors import TooLargeError
from sim.exact.solving import solve_table
from sim.model.labels import Coin, Label, Paying
from sim.model.table import Table
from sim.model.wagers import (
    FIRST_LAST_BET,
    Terms,
    can_pay,
    gains_of,
    has_reached_goal,
    in_python,
    is_ruined,
    placed,
    streak_after,
    terms_of,
)
from sim.policy.bets import CENTS, Bettor
from sim.policy.strategy import Matchup
from sim.stats.evenings import Array, Finals, merged
from sim.stats.results import Odds

PayoffOdds = Mapping[float, float]  # the chance of each payoff

# Past this many outcomes of a hand, over the whole evening, it can't be solved promptly.
MOST_WORK, WORK_FOR_A_HAND = 3_000_000, 400
MOST_NEW_BETS = 30_000
MOST_SUMS = 2**22
NEGLIGIBLE = 1e-22  # all that is dropped stays below the rounding of the rest


def payoff_odds(odds: Odds) -> dict[float, float]:
    """The chance of each payoff."""
    weights, total = defaultdict[float, float](float), sum(odds.values())
    for ending, weight in odds.items():
        weights[ending.payoff] += weight / total
    return dict(weights)


def odds_by_spare(table: Table, matchup: Matchup, most_extra: float) -> dict[float, PayoffOdds] | None:
    """The odds for each number of opening bets that a player can spare, from a table that checks the money.

    None if they can't be solved, as when one game may ask for money twice.
    """
    spares = sorted({0.0, *(max(each.cost, 0) for each in table.labels_of(Paying).values())})
    if most_extra > spares[-1]:
        return None
    odds: dict[float, PayoffOdds] = {}
    for spare in spares:
        try:
            solution = solve_table(table.with_labels(partial(_as_coin, spare)), matchup)
        except TooLargeError:
            return None
        odds[spare] = payoff_odds(solution.exact().odds or {})
    return odds


def _as_coin(spare: float, label: Label) -> Label:
    """A payment is a coin that always, or never, comes up heads."""
    return Coin(float(label.cost <= spare)) if isinstance(label, Paying) else label


def solve_evening(terms: Terms, bettor: Bettor, odds: Mapping[float, PayoffOdds]) -> Finals | None:
    """`odds` go by the opening bets that the player can spare, from 0 up. None if it would take too long."""
    payoffs = np.array(list(dict.fromkeys(payoff for each in odds.values() for payoff in each)))
    chances_by_spare = np.array([[each.get(payoff, 0) for each in odds.values()] for payoff in payoffs])
    gains, looks_at = gains_of(terms, payoffs), bettor.system.looks_at
    # A column for each state: the bankroll, and then whatever else the system looks at.
    states, reach = np.array([[terms.bankroll], [FIRST_LAST_BET], [0], [0]]), np.ones(1)
    is_seen = np.array([True, *(name in looks_at for name in ("last_bet", "last_result", "streak"))])[:, None]
    ended, hands, staked, work = [], 0.0, 0.0, 0
    most_bets = len(bettor.bets) + MOST_NEW_BETS
    for _ in range(terms.hands):
        work += len(reach) * len(payoffs) + WORK_FOR_A_HAND
        if work > MOST_WORK or len(bettor.bets) > most_bets:
            return None
        bankroll, _, _, streak = states
        bets = in_python(placed)(terms, bankroll, _wanted(terms, bettor, states))
        hands, staked = hands + reach.sum(), staked + reach @ bets
        most_spare = sum(in_python(can_pay)(terms, bankroll, bets, spare) for spare in odds) - 1
        chances = (chances_by_spare[:, most_spare] * reach).ravel()
        after = (
            bankroll + np.outer(gains, bets),
            bets,
            payoffs[:, None],
            in_python(streak_after)(streak, gains[:, None]),
        )
        states = np.reshape(np.broadcast_arrays(*after), (4, -1))
        states, reach = _merged_states(np.where(is_seen, states, 0)[:, chances > 0], chances[chances > 0])
        is_over = in_python(is_ruined)(terms, states[0]) | in_python(has_reached_goal)(terms, states[0])
        ended.append((states[0, is_over], reach[is_over]))
        goes_on = ~is_over & (reach > NEGLIGIBLE)
        states, reach = states[:, goes_on], reach[goes_on]
        if not len(reach):
            break
    bankrolls, weights = map(np.concatenate, zip(*ended, (states[0], reach), strict=True))
    return Finals(*merged(bankrolls, weights), hands, staked)


def _wanted(terms: Terms, bettor: Bettor, states: Array) -> Array:
    """The system's bet in each state."""
    if not bettor.system.looks_at:
        return np.array(bettor.wanted([()]))
    bankroll, last_bet, result, streak = states
    seen = {
        "bankroll": bankroll / terms.unit,
        "last_bet": last_bet / CENTS,
        "last_result": result,
        "streak": streak,
    }
    situations, number_of = _distinct(np.array([seen[name] for name in bettor.system.looks_at]))
    return np.array(bettor.wanted(map(tuple, situations.T.tolist())))[number_of]


def _merged_states(states: Array, reach: Array) -> tuple[Array, Array]:
    distinct, number_of = _distinct(states)
    return distinct, np.bincount(number_of, reach)


def _distinct(columns: Array) -> tuple[Array, Array]:
    """The distinct columns, and which of them each is. NumPy's `unique` takes ten times as long."""
    order = np.lexsort(columns)
    columns, number_of = columns[:, order], np.empty_like(order)
    is_new = np.append(True, (columns[:, 1:] != columns[:, :-1]).any(axis=0))
    number_of[order] = is_new.cumsum() - 1
    return columns[:, is_new], number_of


def chance_ahead(odds: PayoffOdds, hands: int) -> float | None:
    """After so many flat bets, with money enough for them all. None if the sums are too many to add up."""
    terms = terms_of(hands, 0, None, None, list(odds))
    gains, chances = np.rint(gains_of(terms, list(odds))).astype(np.int64), np.array(list(odds.values()))
    # Sums wrap around a window that reaches far enough either side of their mean for none to be lost.
    mean, spread = round(hands * float(chances @ gains)), int(np.ptp(gains))
    size = 2 << min(hands * spread, math.ceil(5 * spread * math.sqrt(hands))).bit_length()
    if size > MOST_SUMS:
        return None
    sums = np.fft.irfft(np.fft.rfft(np.bincount(gains % size, chances, size)) ** hands)
    window = np.arange(max(1, mean - size // 2), max(1, mean + size // 2))
    return float(sums[window % size].sum().clip(0, 1))
