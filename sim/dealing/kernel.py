"""Dealing games card by card, one to a lane. The kernel knows no blackjack: it only follows a table."""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing.drawing import any_below, eight, lanes_below, random_picks, take
from sim.dealing.layout import Array
from sim.dealing.netting import net_of, with_hand
from sim.dealing.vectors import (
    LANES,
    PAGE,
    astype,
    count,
    full,
    gather,
    load,
    shuffle,
    store,
    strips,
    where,
)
from sim.jit import compiled, inlined

ROUND = 6  # steps between looking for finished games
BUSY_LANES = LANES - 1  # so that their number fits in a byte
TALLIES = 8  # counters for each state, so that neighbouring lanes don't wait on each other


class Splits(NamedTuple):
    """What a game with splits needs besides. See `Layout` and `Netting`."""

    pauses: Array
    shares: Array
    plus: Array
    paused: Array  # room to list lanes
    registers: Array  # [lane]: the hands that it has set aside
    netted: Array  # [ending, net]: the result


@compiled
def deal(
    games: int,
    steps: Array,  # [state, symbol], with a further symbol for each further step that is taken at once
    step_pages: Array | None,  # the steps again, if they can be shuffled through
    start: int,
    first_draw: int,
    first_ending: int,
    has_coins: bool,
    fences: Array,  # [card value], of a fresh deck
    card_pages: Array | None,  # the card for each pick, if that can be shuffled through
    share: int,
    generators: Array,  # [4, lane]
    decks: Array,  # [card value, lane]: room for each lane's own fences
    lanes: Array,  # 0, 1, 2 and so on
    states: Array,  # [lane]: each lane's state
    visits: Array,  # [state, tally]: the result
    splits: Splits | None,
    log: Array | None,  # [round, lane]: the result instead. A state, or past those a netted ending
) -> None:
    """Start exactly `games` games and finish them all. To drop the last, the long ones, would be a bias.

    With a log, fill that, and leave the lanes to go on from there.
    """
    idle, rounds, last_round = len(steps) - 1, 0, 0 if log is None else len(log)
    while games or any_below(states, first_ending):
        starters = min(games, BUSY_LANES)
        for strip in range(strips()):
            # Each mask is made where it is used: without AVX-512, LLVM takes apart any that it has to carry.
            for value in range(len(decks) if share else 0):
                fence = load(decks, value, strip)
                store(
                    decks, value, strip, where(load(states, 0, strip) >= first_ending, fences[value], fence)
                )
            state = load(states, 0, strip)
            starting = (state >= first_ending) & (load(lanes, 0, strip) < starters)
            state = where(starting, start, where(state >= first_ending, idle, state))
            games -= count(starting)

            for _ in range(ROUND // (steps.ndim - 1)):
                column = full(0, np.uint16)
                for _ in range(steps.ndim - 1):
                    pick = random_picks(generators, strip)
                    if share and first_draw:  # a lane that rests must leave its deck alone
                        pick = where(state < first_draw, fences[-1], pick)
                    symbol = take(pick, decks, strip, share) if share else _peek(pick, fences, card_pages)
                    if has_coins:
                        flip = random_picks(generators, strip) & 1
                        symbol = where(flip == 1, symbol + (len(fences) + 1), symbol)
                    column = column * steps.shape[1] + astype(symbol, np.uint16)
                if step_pages is None:
                    state = gather(
                        steps, astype(state, np.uint32) * steps[0].size + astype(column, np.uint32)
                    )
                else:
                    state = _shuffled(step_pages, state, astype(symbol, np.uint8))
            store(states, 0, strip, state)

        if log is None:
            for lane in range(0, LANES, TALLIES):
                for tally, each in enumerate(eight(states, lane)):
                    visits.flat[np.uint64(each * TALLIES + tally)] += np.uint32(1)
        else:
            for strip in range(strips()):
                store(log, rounds, strip, astype(load(states, 0, strip), np.uint32))
        if splits is not None:
            _resume(splits, states, idle, log, rounds)
        if (rounds := rounds + 1) == last_round:
            return


@inlined
def _resume(splits: Splits, states: Array, idle: int, log: Array | None, row: int) -> None:
    """See to the few lanes that are paused, one at a time."""
    pauses, shares, plus, paused, registers, netted = splits
    for number in range(lanes_below(states, len(pauses), paused)):
        lane = paused[number]
        hand, then = pauses[states[lane], 0], pauses[states[lane], 1]
        if hand:
            registers[lane], states[lane] = with_hand(registers[lane], hand), then
        else:
            net = net_of(registers[lane], then, shares, plus)
            netted[then, net] += 1
            if log is not None:
                log[row, lane] = idle + 1 + then * len(plus) + net
            registers[lane], states[lane] = 0, idle


@inlined
def _peek(pick: Any, fences: Array, card_pages: Array | None) -> Any:
    """The card that each lane picks from a deck that never changes."""
    if card_pages is not None:
        return _shuffled(card_pages, pick, 0)
    card = full(len(fences), fences.dtype)
    for value in range(len(fences)):
        card = where(pick < fences[value], card - 1, card)
    return card


@inlined
def _shuffled(pages: Array, row: Any, column: Any) -> Any:
    """Look up a small table without leaving the registers: every page is tried, and at most one applies."""
    wanted = (row & PAGE) | column
    for half in range(pages.shape[0]):
        for each in range(pages.shape[1]):
            row = where(wanted == half * PAGE + each, shuffle(pages, half * pages.shape[1] + each, row), row)
    return row
