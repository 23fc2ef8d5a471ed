"""Dealing games from fresh decks, one to a lane. The kernel knows no blackjack: it only follows a table."""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing import drawing
from sim.dealing.ordering import Array, StepTable
from sim.dealing.stepping import past_split_hand
from sim.dealing.vectors import LANES, PAGE, astype, count, full, gather, load, shuffle, store, strips, where
from sim.jit import compiled, inlined

ROUND = 6  # steps between looking for finished games
BUSY_LANES = LANES - 1  # so that their number fits in a byte
TALLIES = 8  # counters for each state, so that neighbouring lanes don't wait on each other


class Splits(NamedTuple):
    """What a game with splits needs besides. The first two are from its `Layout`."""

    table: StepTable
    renumbered: Array
    listed: Array  # room to list lanes
    set_aside: Array  # [lane]: its finished hands


@compiled
def deal(
    games: int,
    steps: Array,  # [state, symbol], with a further symbol for each further step that is taken at once
    step_pages: Array | None,  # the steps again, if they can be shuffled through
    start: int,
    first_draw: int,
    idle: int,
    has_coins: bool,
    fresh_deck: Array,  # [card value]: cumulative counts
    card_pages: Array | None,  # the card for each pick, if that can be shuffled through
    picks_per_card: int,  # 0 if cards are put back
    generators: Array,  # [4, lane]
    decks: Array,  # [card value, lane]: room for each lane's own cumulative counts
    lanes: Array,  # 0, 1, 2 and so on
    states: Array,  # [lane]: each lane's state
    bounds: Array,  # if there are any, just the games that end in or past each of these states are counted
    visits: Array,  # [state, tally]: the result
    splits: Splits | None,
    log: Array | None,  # [round, lane]: the result instead, which is each lane's state after each round
) -> None:
    """Start exactly `games` games and finish them all. To drop the last, the long ones, would be a bias.

    With a log, fill that, and leave the lanes to go on from there.
    """
    rounds, last_round = 0, 0 if log is None else len(log)
    # The last lane never has a game. If LLVM knew that this is `idle`, it would emit code a sixth slower.
    also_idle = states[BUSY_LANES]
    while games or drawing.any_below(states, idle):
        starters = min(games, BUSY_LANES)
        for strip in range(strips()):
            # Each mask is made where it is used: without AVX-512, LLVM takes apart any that it has to carry.
            for value in range(len(decks) if picks_per_card else 0):
                own = load(decks, value, strip)
                store(decks, value, strip, where(load(states, 0, strip) >= idle, fresh_deck[value], own))
            state = load(states, 0, strip)
            starting = (state >= idle) & (load(lanes, 0, strip) < starters)
            state = where(starting, start, where(state >= idle, also_idle, state))
            games -= count(starting)

            for _ in range(ROUND // (steps.ndim - 1)):
                column = full(0, np.uint16)
                for _ in range(steps.ndim - 1):
                    pick = drawing.random_picks(generators, strip)
                    if picks_per_card and first_draw:  # a lane at a pause must leave its deck alone
                        pick = where(state < first_draw, fresh_deck[-1], pick)
                    if picks_per_card:
                        symbol = drawing.draw_without_replacement(pick, decks, strip, picks_per_card)
                    else:
                        symbol = _draw_with_replacement(pick, fresh_deck, card_pages)
                    if has_coins:
                        flip = drawing.random_picks(generators, strip) & 1
                        symbol = where(flip == 1, symbol + (len(fresh_deck) + 1), symbol)
                    column = column * steps.shape[1] + astype(symbol, np.uint16)
                if step_pages is None:
                    state = gather(
                        steps, astype(state, np.uint32) * steps[0].size + astype(column, np.uint32)
                    )
                else:
                    state = _look_up_in_pages(step_pages, state, astype(symbol, np.uint8))
            store(states, 0, strip, state)
            for bound in bounds:
                visits[bound, 0] += count(state >= bound)

        if splits is not None:
            _pass_split_hands(splits, states)
        if log is None:
            for lane in range(0, 0 if len(bounds) else LANES, TALLIES):
                for tally, each in enumerate(drawing.eight(states, lane)):
                    visits.flat[np.uint64(each * TALLIES + tally)] += np.uint32(1)
        else:
            for strip in range(strips()):
                store(log, rounds, strip, astype(load(states, 0, strip), np.uint32))
        if (rounds := rounds + 1) == last_round:
            return


@inlined
def _pass_split_hands(splits: Splits, states: Array) -> None:
    """Few lanes have a hand to set aside or to net, so they are taken one at a time."""
    table, renumbered, listed, set_aside = splits
    for number in range(drawing.lanes_below(states, table.first_coin, listed)):
        lane = listed[number]
        state, set_aside[lane] = past_split_hand(table, states[lane], set_aside[lane])
        states[lane] = renumbered[state]


@inlined
def _draw_with_replacement(pick: Any, cumulative_counts: Array, card_pages: Array | None) -> Any:
    """The card that each lane picks from a deck that never changes."""
    if card_pages is not None:
        return _look_up_in_pages(card_pages, pick, 0)
    card = full(len(cumulative_counts), cumulative_counts.dtype)
    for value in range(len(cumulative_counts)):
        card = where(pick < cumulative_counts[value], card - 1, card)
    return card


@inlined
def _look_up_in_pages(pages: Array, row: Any, column: Any) -> Any:
    """Look up a small table without leaving the registers: every page is tried, and at most one applies."""
    wanted = (row & PAGE) | column
    for half in range(pages.shape[0]):
        for each in range(pages.shape[1]):
            row = where(wanted == half * PAGE + each, shuffle(pages, half * pages.shape[1] + each, row), row)
    return row
