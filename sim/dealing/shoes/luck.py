"""Adding up each game's luck as it is dealt.

A card's luck is what the game is worth after it, less the mean of that over the cards left in the shoe. So
it averages exactly zero. All of it is in whole numbers, which no processor rounds.

An evening has no use for luck. There `luck` is None, and none of this is compiled.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing.drawing import aligned, room_for_lanes
from sim.dealing.ordering import Array, StepTable
from sim.dealing.shoes.layout import CountedShoe
from sim.dealing.shoes.worths import Worths
from sim.dealing.stepping import CLASS_BITS, LAST_CLASS
from sim.dealing.vectors import LANES, ROW, dot_products, list_lanes, load, load_row, store_row, strips
from sim.jit import inlined

FINENESS = 2**20  # luck is counted in so many parts of a worth
_COIN_DIGITS = 16


class Luck(NamedTuple):
    """Whatever goes by card value is in parts, as the worths are."""

    worths: Worths
    one_card: Array  # [part, card, card value]: 1 for the card's own value
    full_shoe: Array  # [part, card value]: how many cards
    left: Array  # [part, lane, card value]: likewise
    so_far: Array  # [lane]: the luck of its game
    log: Array  # [round, lane]: the luck of the game that has its code there in the shoes' `Log`
    # Room for one step:
    surprises: Array  # [lane, card value]: 1 if it came, or else 0, less its chance; all times the cards left
    rows: Array  # [lane]: its row of the worths
    of_card: Array  # [lane]: the card's luck, times the cards left
    listed: Array  # room to list lanes


def room_for_luck(worths: Worths, shoe: CountedShoe, rounds: int) -> Luck:
    parts, counts = len(worths.rows), np.diff(shoe.cumulative_counts, prepend=np.int16(0))
    return Luck(
        worths,
        one_card=aligned(np.eye(parts * ROW, dtype=np.int16).reshape(-1, parts, ROW).transpose(1, 0, 2)),
        full_shoe=np.pad(counts, (0, -len(counts) % ROW)).reshape(parts, ROW),
        left=aligned(np.zeros((parts, LANES, ROW), np.int16)),
        so_far=aligned(np.zeros(LANES, np.int64)),
        log=aligned(np.zeros((rounds, LANES), np.int64)),
        surprises=aligned(np.zeros((LANES, ROW), np.int16)),
        rows=aligned(np.zeros(LANES, np.uint32)),
        of_card=aligned(np.zeros(LANES, np.int32)),
        listed=room_for_lanes(),
    )


@inlined
def start_shoes(luck: Luck | None) -> None:
    if luck is not None:
        for part in range(len(luck.left)):
            for lane in range(LANES):
                store_row(luck.left[part], lane, load_row(luck.full_shoe, part))


@inlined
def weigh_cards(
    luck: Luck | None, shoe: CountedShoe, depth: int, cards: Array, states: Array, points: Array, aside: Array
) -> None:
    """Add the luck of the card that each lane is about to take."""
    if luck is None:
        return
    worths, size = luck.worths, shoe.cumulative_counts[-1] - depth
    band_rows, with_hands_aside = worths.band_rows[depth * shoe.span :], 0
    # In place of dividing by the cards left. Rounding this scales every card's luck alike, so it is no bias.
    weight = np.int64(np.int32(FINENESS // size))
    for strip in range(strips()):
        with_hands_aside = list_lanes(luck.listed, with_hands_aside, strip, load(aside, 0, strip) >= 1)
    for part in range(len(worths.rows)):
        one_card, lefts = luck.one_card[part], luck.left[part]
        for lane in range(LANES):
            card, left = load_row(one_card, cards[lane]), load_row(lefts, lane)
            luck.rows[lane] = band_rows[np.uint16(points[lane])] + states[lane]
            store_row(luck.surprises, lane, card * size - left)
            store_row(lefts, lane, left - card)
        dot_products(luck.of_card, luck.surprises, worths.rows[part], luck.rows)
        for lane in range(LANES):
            luck.so_far[lane] += weight * luck.of_card[lane]
        for lane in luck.listed[:with_hands_aside]:
            first_row, hands = worths.aside_rows[np.uint32(states[lane])], aside[lane]
            while hands and first_row:
                row, total = np.uint32(first_row + np.uint32(hands & LAST_CLASS)), 0
                for value in range(ROW):
                    total += worths.rows[part, row, value] * luck.surprises[lane, value]
                luck.so_far[lane] += weight * total
                hands >>= CLASS_BITS


@inlined
def weigh_coin(luck: Luck | None, table: StepTable, lane: int, coin: Any, word: np.uint64) -> None:
    """The coin that is weighed has its chance cut to a few digits, which keeps the mean at exactly zero."""
    if luck is not None:
        cut = np.uint64(64 - _COIN_DIGITS)
        chance = np.int64(table.heads_below[coin] >> cut)
        surprise = (np.int64(word >> cut) < chance) * 2**_COIN_DIGITS - chance
        luck.so_far[lane] += surprise * luck.worths.coins[coin] * (FINENESS >> _COIN_DIGITS)


@inlined
def log_finished_games(luck: Luck | None, table: StepTable, states: Array, row: int) -> None:
    if luck is not None:
        so_far, log = luck.so_far, luck.log[row]
        for lane in range(LANES):
            finished = so_far[lane] * (states[lane] > table.idle)
            so_far[lane] -= finished
            log[lane] = finished if states[lane] > table.idle else log[lane]
