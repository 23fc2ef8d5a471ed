"""A table and its deck, laid out as the arrays that the kernel deals fastest from."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.model.table import COIN, DRAW, END, HIT, STAND, Indices, Table

Array = NDArray[Any]

# A chance of hitting is rounded to this many binary digits, which is far finer than the longest run can see.
CHANCE_DIGITS = 40


class Layout(NamedTuple):
    """States come in order: coins, draws, endings, and one for idle lanes.

    In each step a lane gets a symbol: a card value or no card, and if the game has coins, a fair coin too.
    """

    steps: Array  # [state, symbol]: the state after taking the card and then flipping the coin
    start: int
    first_draw: int
    first_ending: int
    # A random pick is the first card value whose fence it is below. Past them all, it is no card.
    fences: Array
    share: int  # the picks that belong to one card, and go when it is drawn; 0 if it is put back
    endings: Indices  # the table's own number for each ending

    @property
    def has_coins(self) -> bool:
        return bool(self.steps.shape[1] > len(self.fences) + 1)


def lay_out(table: Table) -> Layout:
    steps, kinds = _steps(table)
    start = len(table.labels) - 1
    # A coin that follows a card is flipped in the same step. Only games with other coins ever rest on one.
    rests_on_coins = kinds[start] == COIN or (kinds[steps[kinds == DRAW]] == COIN).any()
    coins, draws, endings = (np.flatnonzero(kinds == kind) for kind in (COIN, DRAW, END))
    coins = coins if rests_on_coins else coins[:0]
    order = np.concatenate([coins, draws, endings])
    number = np.zeros(len(kinds), np.min_scalar_type(len(order)))
    number[order] = np.arange(len(order))
    idle = np.full((1, steps.shape[1]), len(order), number.dtype)
    fences, share = _fences(table)
    return Layout(
        np.concatenate([number[steps[order]], idle]),
        int(number[start]),
        len(coins),
        len(coins) + len(draws),
        fences,
        0 if table.replace else share,
        endings.astype(np.uint32),
    )


def _steps(table: Table) -> tuple[Indices, NDArray[np.int8]]:
    """Where each symbol leads from each state, and the kinds of the states."""
    flips, values = _fair_flips(table), len(table.counts)
    kinds = np.pad(table.kinds, (0, len(flips) - len(table.kinds)), constant_values=COIN)
    steps = np.repeat(np.arange(len(kinds), dtype=np.uint32)[:, None], values + 1, axis=1)
    draws = np.flatnonzero(kinds == DRAW)
    steps[draws, :values] = table.next[draws, :values]
    if (kinds == COIN).any():
        steps = np.hstack([flips[steps, 0], flips[steps, 1]])
    return steps, kinds


def _fair_flips(table: Table) -> Indices:
    """Where heads and tails lead from each state, with states added so that every coin is fair.

    Heads settles the move by the next binary digit of the chance, and tails goes on to the digit after.
    """
    coins = np.flatnonzero(table.kinds == COIN)
    digits = np.rint(table.chances[coins] * 2**CHANCE_DIGITS).astype(np.int64).clip(1, 2**CHANCE_DIGITS - 1)
    moves, states = table.next[coins], len(table.labels)
    flips = [np.repeat(np.arange(states)[:, None], 2, axis=1)]
    while len(digits):
        digit, digits = np.divmod(2 * digits, 2**CHANCE_DIGITS)
        more = digits > 0
        heads = np.where(digit, moves[:, HIT], moves[:, STAND])
        tails = np.where(more, states + more.cumsum() - 1, moves[:, STAND])
        flips.append(np.column_stack([heads, tails]))
        digits, moves, states = digits[more], moves[more], states + more.sum()
    if len(coins):
        flips[0][coins] = flips.pop(1)
    return np.concatenate(flips).astype(np.uint32)


def _fences(table: Table) -> tuple[Array, int]:
    """Every card gets the same number of picks, and picks left over deal nothing, so there is no bias."""
    counts = np.array(table.counts) // (math.gcd(*table.counts) if table.replace else 1)
    size = int(counts.sum())
    # Bytes are drawn twice as fast, which pays as long as few of them are left over.
    # Picks are signed because many processors compare only signed vectors.
    picks = np.iinfo(np.int8 if 255 // size * size > 200 else np.int16)
    share = (picks.max - picks.min) // size
    return (picks.min + counts.cumsum() * share).astype(picks.dtype), share
