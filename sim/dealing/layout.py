"""A table and its deck, laid out as the arrays that the kernel deals fastest from."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.dealing.netting import Netting, netting_of
from sim.game.deck import Deck
from sim.game.machine import Ending
from sim.model.labels import COIN, DRAW, END, HEADS, SETTING_ASIDE, TAILS, SettingAside
from sim.model.table import Indices, Table

Array = NDArray[Any]

# A chance of heads is rounded to this many binary digits, which is far finer than the longest run can see.
CHANCE_DIGITS = 40


class Layout(NamedTuple):
    """States come in order: pauses, coins, draws, endings, and one for idle lanes.

    In each step a lane gets a symbol: a card value or no card, and if the game has coins, a fair coin too.
    A paused lane waits for the end of the round, when its split hand is set aside or its hands are netted.
    """

    steps: Array  # [state, symbol]: the state after taking the card and then flipping the coin
    start: int
    first_coin: int
    first_draw: int
    first_ending: int
    # Whether a lane could rest for a step in mid-game when the deck can't spare the card that it would burn.
    watches_each_step: bool
    # A random pick is the first card value whose fence it is below. Past them all, it is no card.
    fences: Array
    share: int  # the picks that belong to one card, and go when it is drawn; 0 if it is put back
    # [pause]: the class of hand to set aside and the state to go on from, or else 0 and an ending to net.
    pauses: Array
    netting: Netting
    endings: list[Ending | None]  # what each count is of: the plain endings, and then the netted ones

    @property
    def has_coins(self) -> bool:
        return bool(self.steps.shape[1] > len(self.fences) + 1)


def lay_out(table: Table, deck: Deck, most_hands: int, can_spare: bool) -> Layout:
    """`can_spare` says that the deck would last with one more card gone for each hand."""
    steps, kinds = steps_of(table, len(deck.values))
    start, netting = len(table) - 1, netting_of(table, most_hands)
    asides, coins, draws, ends = (np.flatnonzero(kinds == kind) for kind in (SETTING_ASIDE, COIN, DRAW, END))
    resumed, netted = table.next[asides, 0], np.array(list(table.shares), np.intp)
    # A coin that follows a card is flipped in the same step. Only games with other coins ever rest on one.
    rests_on_coins = (kinds[[start, *resumed]] == COIN).any() or (kinds[steps[draws]] == COIN).any()
    coins, ends = coins if rests_on_coins else coins[:0], np.setdiff1d(ends, netted)
    order = np.concatenate([asides, netted, coins, draws, ends])
    number = np.zeros(len(kinds), np.min_scalar_type(len(order)))
    number[order] = np.arange(len(order))
    idle = np.full((1, steps.shape[1]), len(order), number.dtype)
    pauses = [
        *(
            (netting.classes[table.label(each, SettingAside).hand], number[table.next[each, 0]])
            for each in asides
        ),
        *((0, each) for each in range(len(netted))),
    ]
    fences, share = _fences(deck)
    return Layout(
        np.concatenate([number[steps[order]], idle]),
        int(number[start]),
        len(pauses),
        len(pauses) + len(coins),
        len(order) - len(ends),
        not deck.replace and bool(len(coins) or (pauses and not can_spare)),
        fences,
        0 if deck.replace else share,
        np.array(pauses, np.uint32).reshape(-1, 2),
        netting,
        [*table.endings(ends), *netting.endings],
    )


def steps_of(table: Table, values: int) -> tuple[Indices, NDArray[np.int8]]:
    """Where each symbol leads from each state, and the kinds of the states."""
    flips = _fair_flips(table)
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
    moves, states = table.next[coins], len(table)
    flips = [np.repeat(np.arange(states)[:, None], 2, axis=1)]
    while len(digits):
        digit, digits = np.divmod(2 * digits, 2**CHANCE_DIGITS)
        more = digits > 0
        heads = np.where(digit, moves[:, HEADS], moves[:, TAILS])
        tails = np.where(more, states + more.cumsum() - 1, moves[:, TAILS])
        flips.append(np.column_stack([heads, tails]))
        digits, moves, states = digits[more], moves[more], states + more.sum()
    if len(coins):
        flips[0][coins] = flips.pop(1)
    return np.concatenate(flips).astype(np.uint32)


def _fences(deck: Deck) -> tuple[Array, int]:
    """Every card gets the same number of picks, and picks left over deal nothing, so there is no bias."""
    counts = np.array(deck.counts) // (math.gcd(*deck.counts) if deck.replace else 1)
    size = int(counts.sum())
    # Bytes are drawn twice as fast, which pays as long as few of them are left over.
    # Picks are signed because many processors compare only signed vectors.
    picks = np.iinfo(np.int8 if 255 // size * size > 200 else np.int16)
    share = (picks.max - picks.min) // size
    return (picks.min + counts.cumsum() * share).astype(picks.dtype), share
