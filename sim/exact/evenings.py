"""Exact chances for an evening of independent games: probability is pushed forward, a hand at a time."""

import math
from collections.abc import Mapping

import numpy as np

from sim.model.wagers import (
    Terms,
    gains_of,
    has_reached_goal,
    in_python,
    is_ruined,
    placed,
    streak_after,
    terms_of,
)
from sim.policy.bets import CENTS, Bettor
from sim.stats.evenings import Array, Finals, finals_of

# Past this many outcomes of a hand, over the whole evening, it can't be solved promptly.
MOST_WORK, WORK_FOR_A_HAND = 3_000_000, 400
MOST_NEW_BETS = 30_000
MOST_SUMS = 2**22
NEGLIGIBLE = 1e-22  # all that is dropped stays below the rounding of the rest


def solve_evening(terms: Terms, bettor: Bettor, odds: Mapping[float, float]) -> Finals | None:
    """From the chance of each payoff. None if that would take too long."""
    payoffs, chances = np.array(list(odds.items())).T
    gains, looks_at = gains_of(terms, payoffs), bettor.system.looks_at
    # A column for each state: the bankroll, and then whatever else the system looks at.
    states, reach = np.array([[terms.bankroll], [0], [0], [0]]), np.ones(1)
    is_seen = np.array([True, *(name in looks_at for name in ("last_bet", "last_result", "streak"))])[:, None]
    ended, hands, staked, work = [], 0.0, 0.0, 0
    most_bets = len(bettor.bets) + MOST_NEW_BETS
    for _ in range(terms.hands):
        work += len(reach) * len(odds) + WORK_FOR_A_HAND
        if work > MOST_WORK or len(bettor.bets) > most_bets:
            return None
        bankroll, _, _, streak = states
        bets = in_python(placed)(terms, bankroll, _wanted(terms, bettor, states))
        hands, staked = hands + reach.sum(), staked + reach @ bets
        after = (
            bankroll + np.outer(gains, bets),
            bets,
            payoffs[:, None],
            in_python(streak_after)(streak, gains[:, None]),
        )
        states = np.reshape(np.broadcast_arrays(*after), (4, -1))
        states, reach = _merged(np.where(is_seen, states, 0), np.outer(chances, reach).ravel())
        is_over = in_python(is_ruined)(terms, states[0]) | in_python(has_reached_goal)(terms, states[0])
        ended.append((states[0, is_over], reach[is_over]))
        goes_on = ~is_over & (reach > NEGLIGIBLE)
        states, reach = states[:, goes_on], reach[goes_on]
        if not len(reach):
            break
    bankrolls, weights = map(np.concatenate, zip(*ended, (states[0], reach), strict=True))
    return finals_of(bankrolls, weights, hands, staked)


def _wanted(terms: Terms, bettor: Bettor, states: Array) -> Array:
    seen = dict(
        zip(
            ("bankroll", "last_bet", "last_result", "streak"),
            states / [[terms.unit], [CENTS], [1], [1]],
            strict=True,
        )
    )
    if not bettor.system.looks_at:
        return np.array(bettor.wanted([()]))
    columns = np.array([seen[name] for name in bettor.system.looks_at])
    kinds, kind_of = _kinds(columns)
    return np.array(bettor.wanted(map(tuple, kinds.T.tolist())))[kind_of]


def _merged(states: Array, reach: Array) -> tuple[Array, Array]:
    kinds, kind_of = _kinds(states)
    return kinds, np.bincount(kind_of, reach)


def _kinds(columns: Array) -> tuple[Array, Array]:
    """The distinct columns, and which of them each is. NumPy's `unique` takes ten times as long."""
    order = np.lexsort(columns)
    columns, kind_of = columns[:, order], np.empty_like(order)
    is_new = np.append(True, (columns[:, 1:] != columns[:, :-1]).any(axis=0))
    kind_of[order] = is_new.cumsum() - 1
    return columns[:, is_new], kind_of


def chance_ahead(odds: Mapping[float, float], hands: int) -> float | None:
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
