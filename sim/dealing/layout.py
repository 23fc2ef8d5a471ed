"""A table and its deck, laid out as the arrays that the kernel for fresh decks deals fastest from."""

import math
from typing import NamedTuple

import numpy as np

from sim.dealing.ordering import NEXT, Array, StepTable, in_order
from sim.game.deck import Deck
from sim.game.machine import Ending
from sim.model.labels import HEADS, TAILS
from sim.model.table import Table

# A chance of heads is rounded to this many binary digits, which is far finer than the longest run can see.
CHANCE_DIGITS = 40


class Layout(NamedTuple):
    """The states are a `StepTable`'s, in the same order, except that each coin is a chain of fair ones.

    In each step a lane gets a symbol: a card value or no card, and if the game has coins, a fair coin too.
    A lane with a split hand to set aside or to net waits for the end of the round.
    """

    steps: Array  # [state, symbol]: the state after taking the card and then flipping the coin
    start: int
    first_draw: int
    idle: int
    # Whether a lane could wait for a step in mid-game when the deck can't spare the card that it would burn.
    watches_each_step: bool
    # A random pick is the first card value whose cumulative count it is below. Past them all, it is no card.
    cumulative_counts: Array
    picks_per_card: int  # which go when the card is drawn; 0 if it is put back
    split_table: StepTable  # with only its rows for split hands, whose numbers are the same here
    renumbered: Array  # [state of that table]: its number here
    endings: list[Ending]  # of the states past `idle`

    @property
    def has_splits(self) -> bool:
        return self.split_table.first_coin > 0

    @property
    def has_coins(self) -> bool:
        return bool(self.steps.shape[1] > len(self.cumulative_counts) + 1)


def lay_out(walked: Table, deck: Deck, most_hands: int, can_spare: bool) -> Layout:
    """`can_spare` says that the deck would last with one more card gone for each hand."""
    table, _, endings = in_order(walked, most_hands)
    states = table.idle + 1 + len(endings)
    steps = _steps(table, states, len(deck.values))
    coins = np.append(np.arange(table.first_coin, table.first_draw), np.arange(states, len(steps)))
    # A coin that follows a card is flipped in the same step. If all are like that, no lane is ever on one.
    after_asides = table.rows[: table.first_netting, NEXT]
    stops = np.concatenate([[table.start], after_asides, steps[table.first_draw : table.idle].ravel()])
    if not np.isin(stops, coins).any():
        coins = coins[:0]
    kept = np.concatenate([np.arange(table.first_coin), coins, np.arange(table.first_draw, states)])
    renumbered = np.zeros(len(steps), np.min_scalar_type(len(kept) - 1))
    renumbered[kept] = np.arange(len(kept))
    cumulative_counts, picks_per_card = _picks(deck)
    return Layout(
        renumbered[steps[kept]],
        int(renumbered[table.start]),
        int(renumbered[table.first_draw]),
        int(renumbered[table.idle]),
        not deck.replace and bool(len(coins) or (table.first_coin and not can_spare)),
        cumulative_counts,
        0 if deck.replace else picks_per_card,
        table._replace(rows=table.rows[: table.first_coin].copy()),
        renumbered,
        endings,
    )


def _steps(table: StepTable, states: int, values: int) -> Array:
    """Where each symbol leads from each state. The coins that are added come after all the others."""
    flips, draws = _fair_flips(table, states), slice(table.first_draw, table.idle)
    steps = np.repeat(np.arange(len(flips), dtype=np.uint32)[:, None], values + 1, axis=1)
    steps[draws, :values] = table.rows[draws, NEXT : NEXT + values]
    return np.hstack([flips[steps, 0], flips[steps, 1]]) if len(table.heads_below) else steps


def _fair_flips(table: StepTable, states: int) -> Array:
    """Where the two sides of a fair coin lead from each state, with states added to make every coin fair.

    One side settles the move by the next binary digit of the chance, and the other goes on to the one after.
    """
    coins = slice(table.first_coin, table.first_payment)
    digits = np.rint(table.heads_below / 2.0 ** (64 - CHANCE_DIGITS)).astype(np.int64)
    digits, moves = digits.clip(1, 2**CHANCE_DIGITS - 1), table.rows[coins, NEXT:]
    flips = [np.repeat(np.arange(states)[:, None], 2, axis=1)]
    while len(digits):
        digit, digits = np.divmod(2 * digits, 2**CHANCE_DIGITS)
        more = digits > 0
        settled = np.where(digit, moves[:, HEADS], moves[:, TAILS])
        going_on = np.where(more, states + more.cumsum() - 1, moves[:, TAILS])
        flips.append(np.column_stack([settled, going_on]))
        digits, moves, states = digits[more], moves[more], states + more.sum()
    if len(flips) > 1:
        flips[0][coins] = flips.pop(1)  # the first digit is the coin's own state
    return np.concatenate(flips).astype(np.uint32)


def _picks(deck: Deck) -> tuple[Array, int]:
    """The cumulative counts, and the picks for each card. Any left over deal nothing, so there's no bias."""
    counts = np.array(deck.counts) // (math.gcd(*deck.counts) if deck.replace else 1)
    size = int(counts.sum())
    # Bytes are drawn twice as fast, which pays as long as few of them are left over.
    # Picks are signed because many processors compare only signed vectors.
    picks = np.iinfo(np.int8 if 255 // size * size > 200 else np.int16)
    per_card = (picks.max - picks.min) // size
    return (picks.min + counts.cumsum() * per_card).astype(picks.dtype), per_card
