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
from sim.dealing.shoes.worths import Worths, in_parts
from sim.dealing.stepping import CLASS_BITS, LAST_CLASS
from sim.dealing.vectors import LANES, ROW, dot_products, list_lanes, load, load_row, store_row, strips
from sim.jit import inlined

FINENESS = 2**20  # luck is counted in so many parts of a worth
_COIN_DIGITS = 16
_MOST_TERMS = LANES * (1 + 64 // int(CLASS_BITS))  # for as many hands as a lane can set aside


class Luck(NamedTuple):
    """Whatever goes by card value is in parts, as the worths are."""

    worths: Worths
    one_card: Array  # [part, card, card value]: 1 for the card's own value
    full_shoe: Array  # [part, 0, card value]: how many cards
    left: Array  # [part, lane, card value]: likewise
    so_far: Array  # [lane]: the luck of its game
    # Room for one step. There is a term for each lane, and after those for each hand that is set aside.
    surprises: Array  # [term, card value]: 1 if it came, or else 0, less its chance; all times the cards left
    rows: Array  # [term]: its row of the worths
    terms: Array  # [term]: the product of those two
    owners: Array  # [term]: the lane that set the hand aside
    listed: Array  # room to list lanes


def room_for_luck(worths: Worths, shoe: CountedShoe) -> Luck:
    counts = np.diff(shoe.cumulative_counts, prepend=0)
    return Luck(
        worths,
        one_card=in_parts(np.eye(len(counts))),
        full_shoe=in_parts(counts[None]),
        left=in_parts(np.zeros((LANES, len(counts)))),
        so_far=aligned(np.zeros(LANES, np.int64)),
        surprises=aligned(np.zeros((_MOST_TERMS, ROW), np.int16)),
        rows=np.zeros(_MOST_TERMS, np.uint32),
        terms=aligned(np.zeros(_MOST_TERMS, np.int32)),
        owners=np.zeros(_MOST_TERMS, np.uint8),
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
    size, band_rows = shoe.cumulative_counts[-1] - depth, luck.worths.band_rows[depth * shoe.span :]
    # In place of dividing by the cards left. Rounding this scales every card's luck alike, so it is no bias.
    weight = FINENESS // size
    terms = _add_hands_set_aside(luck, states, aside)
    for part in range(len(luck.left)):
        one_card, lefts = luck.one_card[part], luck.left[part]
        for lane in range(LANES):
            card, left = load_row(one_card, cards[lane]), load_row(lefts, lane)
            luck.rows[lane] = band_rows[np.uint16(points[lane])] + states[lane]
            store_row(luck.surprises, lane, card * size - left)
            store_row(lefts, lane, left - card)
        for term in range(LANES, terms):
            store_row(luck.surprises, term, load_row(luck.surprises, luck.owners[term]))
        dot_products(luck.terms, luck.surprises, luck.worths.rows[part], luck.rows, terms)
        for lane in range(LANES):
            luck.so_far[lane] += weight * luck.terms[lane]
        for term in range(LANES, terms):
            luck.so_far[luck.owners[term]] += weight * luck.terms[term]


@inlined
def _add_hands_set_aside(luck: Luck, states: Array, aside: Array) -> int:
    """Give each a term, and say how many terms there then are."""
    length, terms = 0, LANES
    for strip in range(strips()):
        length = list_lanes(luck.listed, length, strip, load(aside, 0, strip) >= 1)
    for lane in luck.listed[:length]:
        first_row, hands = luck.worths.aside_rows[np.uint32(states[lane])], aside[lane]
        while hands:
            luck.rows[terms], luck.owners[terms] = first_row + np.uint32(hands & LAST_CLASS), lane
            terms, hands = terms + 1, hands >> CLASS_BITS
    return terms


@inlined
def weigh_coin(luck: Luck | None, table: StepTable, lane: int, coin: Any, word: np.uint64) -> None:
    """Only the first digits of the word and of the chance are weighed, so that the mean is exactly zero."""
    if luck is not None:
        cut = np.uint64(64 - _COIN_DIGITS)
        chance = np.int64(table.heads_below[coin] >> cut)
        surprise = (np.int64(word >> cut) < chance) * 2**_COIN_DIGITS - chance
        luck.so_far[lane] += surprise * luck.worths.coins[coin] * (FINENESS >> _COIN_DIGITS)


@inlined
def log_finished_games(luck: Luck | None, table: StepTable, states: Array, lucks: Array, row: int) -> None:
    if luck is not None:
        so_far, log = luck.so_far, lucks[row]
        for lane in range(LANES):
            finished = so_far[lane] * (states[lane] > table.idle)
            so_far[lane] -= finished
            log[lane] = finished if states[lane] > table.idle else log[lane]
