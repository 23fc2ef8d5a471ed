"""Dealing whole shoes, one to a lane. The kernel knows no blackjack: it only follows a table.

Every lane takes a card in every step, so all the shoes are equally deep, and are shuffled as they are dealt.
Whatever takes no card is seen to between steps, one lane at a time.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing.drawing import next_lane, random_picks, take
from sim.dealing.layout import Array
from sim.dealing.netting import net_of, with_hand
from sim.dealing.shoes.layout import ABOUT, EARLY, LATE, POINTS, Flow, Shoe
from sim.dealing.vectors import LANES, STRIPS, astype, count, full, gather, load, store, store_mask, where
from sim.jit import compiled, inlined

AHEAD = 2  # cards that are shuffled before their turn: as many as can lie face down
_ONE = np.uint32(1)


class Shuffler(NamedTuple):
    seeds: Array  # [4, lane]: generators that seed the next ones afresh for each shoe
    generators: Array
    decks: Array  # [card value, lane]
    picks: Array  # [lane]
    cards: Array  # [depth, lane]: the shoes, as far as they are shuffled


class Lanes(NamedTuple):
    """Each array has an element for each lane."""

    points: Array  # of every card that it has taken from its shoe
    opened_at: Array  # the depth at which that shoe came in, which is 0 until one runs dry
    shoes: Array  # how many it has used
    registers: Array  # the hands that it has set aside
    cursors: Array  # where in the log its game goes
    coins: Array  # [4, lane]: generators for them
    flips: Array  # random words, and last how many of them are left
    mask: Array  # room for a bit for each


@compiled
def deal_shoes(
    steps: Array,
    flow: Flow,
    shoe: Shoe,
    shuffler: Shuffler,
    lanes: Lanes,
    states: Array,
    log: Array,  # [shoe, game]: the result. The number of the level and of the payoff, as `Shoe.bets` has it
    played: Array,  # [shoe]: its games
    ran_dry: Array,  # [shoe]
) -> None:
    """Deal as many shoes as the log holds, which is a multiple of the lanes."""
    games, idle, room = log.reshape(-1), len(steps) - 1, log.shape[1]
    for first in range(0, len(log), LANES):
        _begin(shoe, shuffler, lanes, states, flow.start)
        for lane in range(LANES):
            lanes.cursors[lane] = (first + lane) * room
            games[lanes.cursors[lane]] = shoe.bets[0, shoe.first_points]
        depth, playing = 0, LANES
        while playing:
            # A game may start with a pause, though it never ends without a card.
            for _ in range(1 + (flow.start < flow.first_draw)):
                _resume(flow, shoe, lanes, states, depth)
                playing -= _finish(flow, shoe, lanes, states, games, depth, idle)
            _shuffle_in(shoe, shuffler, depth + AHEAD)
            if depth + AHEAD >= shoe.fences[-1]:
                _near_the_end(flow, shoe, lanes, shuffler.cards, states, depth, idle)
            _step(steps, shoe, lanes, shuffler.cards, states, depth)
            depth += 1
        for lane in range(LANES):
            played[first + lane] = lanes.cursors[lane] - (first + lane) * room
            ran_dry[first + lane] = lanes.shoes[lane] > 1


@inlined
def _begin(shoe: Shoe, shuffler: Shuffler, lanes: Lanes, states: Array, start: int) -> None:
    """With seeds of their own, these shoes are the same however deep the last ones were dealt."""
    for strip in range(STRIPS):
        for word in range(4):
            store(shuffler.generators, word, strip, random_picks(shuffler.seeds, strip))
        store(states, 0, strip, full(start, states.dtype))
        store(lanes.points, 0, strip, full(shoe.first_points, np.int16))
        store(lanes.opened_at, 0, strip, full(0, np.int32))
        store(lanes.shoes, 0, strip, full(1, np.int32))
    for depth in range(AHEAD):
        _shuffle_in(shoe, shuffler, depth)


@inlined
def _shuffle_in(shoe: Shoe, shuffler: Shuffler, depth: int) -> None:
    """Pick each lane's card at this depth from those that are left. Past the last comes a fresh shoe."""
    _, generators, decks, picks, cards = shuffler
    left = shoe.fences[-1] - depth % shoe.fences[-1]
    if left == shoe.fences[-1]:
        for value in range(len(decks)):
            for strip in range(STRIPS):
                store(decks, value, strip, full(shoe.fences[value], np.int16))
    # Lemire's multiplication. It is exactly uniform, since the few products that would not be are redrawn.
    unfair, missing = 2**16 % left, 0
    for strip in range(STRIPS):
        pick = _pick(random_picks(generators, strip), left, unfair)
        store(picks, 0, strip, pick)
        missing += count(pick < 0)
    while missing:
        missing = 0
        for strip in range(STRIPS):
            pick = load(picks, 0, strip)
            pick = where(pick < 0, _pick(random_picks(generators, strip), left, unfair), pick)
            store(picks, 0, strip, pick)
            missing += count(pick < 0)
    for strip in range(STRIPS):
        store(cards, depth, strip, take(load(picks, 0, strip), decks, strip, 1))


@inlined
def _pick(bits: Any, left: int, unfair: int) -> Any:
    """From 0 to below `left`, or else -1."""
    high = astype(astype(bits, np.uint32) * np.uint16(left) >> 16, np.int16)
    return where(bits * left < unfair, -1, high)


@inlined
def _step(steps: Array, shoe: Shoe, lanes: Lanes, cards: Array, states: Array, depth: int) -> None:
    for strip in range(STRIPS):
        card, points = load(cards, depth, strip), load(lanes.points, 0, strip)
        for step in range(len(shoe.point_steps)):
            points = points + where(
                card < shoe.point_steps[step, 0], 0, full(shoe.point_steps[step, 1], np.int16)
            )
        store(lanes.points, 0, strip, points)
        row = astype(load(states, 0, strip), np.uint32) * steps.shape[1]
        store(states, 0, strip, gather(steps, row + astype(card, np.uint32)))


@inlined
def _mark(mask: Array, states: Array, low: int, high: int) -> None:
    """Set the bits of the lanes whose states are from `low` to below `high`."""
    for strip in range(STRIPS):
        store_mask(mask, strip, load(states, 0, strip) - low < high - low)


@inlined
def _finish(flow: Flow, shoe: Shoe, lanes: Lanes, states: Array, games: Array, depth: int, idle: int) -> int:
    """Log the games that are over, and start the next. Gives the number of shoes that are finished."""
    _mark(lanes.mask, states, 0, flow.first_fork)
    is_cut, finished = depth >= shoe.cut_card, 0
    for word in range(LANES // 64):
        bits = lanes.mask[word]
        while bits:
            lane, bits = next_lane(word, bits)
            cursor = lanes.cursors[lane]
            games[cursor] += states[lane]
            lanes.cursors[lane] = cursor + _ONE
            if is_cut:
                states[lane], finished = idle, finished + 1
            else:
                states[lane] = flow.start
                games[cursor + _ONE] = shoe.bets[np.uint64(depth), np.uint16(lanes.points[lane])]
    return finished


@inlined
def _resume(flow: Flow, shoe: Shoe, lanes: Lanes, states: Array, depth: int) -> None:
    """Take each lane on from its pause, to a draw or a payoff."""
    pauses, hidden = flow.pauses, flow.hidden
    _mark(lanes.mask, states, flow.first_fork, flow.first_draw)
    for word in range(LANES // 64):
        bits = lanes.mask[word]
        while bits:
            lane, bits = next_lane(word, bits)
            state = np.uint32(states[lane])
            while flow.first_fork <= state < flow.first_draw:
                if state < flow.first_coin:
                    seen = np.uint64(depth - lanes.opened_at[lane] - hidden[state, EARLY])
                    reading = shoe.readings[seen, np.uint16(lanes.points[lane] - hidden[state, POINTS])]
                    state = pauses[state, flow.heads_at[pauses[state, ABOUT], reading]]
                elif state < flow.first_aside:
                    state = pauses[state, np.uint8(_flip(lanes) < flow.heads_below[state - flow.first_coin])]
                elif state < flow.first_netting:
                    lanes.registers[lane] = with_hand(lanes.registers[lane], pauses[state, ABOUT])
                    state = pauses[state, 0]
                else:
                    ending = pauses[state, ABOUT]
                    state = flow.netted[ending, net_of(lanes.registers[lane], ending, flow.shares, flow.plus)]
                    lanes.registers[lane] = 0
            states[lane] = state


@inlined
def _flip(lanes: Lanes) -> np.uint64:
    flips = lanes.flips
    if not flips[-1]:
        for strip in range(STRIPS):
            store(flips, 0, strip, random_picks(lanes.coins, strip))
        flips[-1] = LANES
    flips[-1] -= np.uint64(1)
    return np.uint64(flips[flips[-1]])


@inlined
def _near_the_end(
    flow: Flow, shoe: Shoe, lanes: Lanes, cards: Array, states: Array, depth: int, idle: int
) -> None:
    """A card that the table deals late really came first. That matters once a shoe may run dry."""
    for lane in range(LANES):
        state = states[lane]
        late = flow.hidden[state, LATE]
        for behind in range(depth + late, depth, -1):
            cards[behind, lane], cards[behind - 1, lane] = cards[behind - 1, lane], cards[behind, lane]
        if state != idle and depth + late >= lanes.shoes[lane] * shoe.fences[-1]:
            # The count starts again, with nothing for the old shoe's cards that are still face down.
            lanes.shoes[lane] += 1
            lanes.opened_at[lane] = depth - flow.hidden[state, EARLY]
            lanes.points[lane] = shoe.first_points + flow.hidden[state, POINTS]
