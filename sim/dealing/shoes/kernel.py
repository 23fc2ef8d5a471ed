"""Dealing whole shoes, one to a lane. The kernel knows no blackjack: it only follows a table.

Every lane takes a card in every step, so all the shoes are equally deep, and are shuffled as they are dealt.
Whatever takes no card is seen to between steps, one lane at a time.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing.drawing import Words, any_below, lanes_below, random_picks, random_word, take
from sim.dealing.layout import Array
from sim.dealing.netting import net_of, with_hand
from sim.dealing.shoes.layout import ABOUT, UNSEEN, Flow, Shoe
from sim.dealing.vectors import (
    LANES,
    astype,
    count,
    full,
    gather,
    high_product,
    load,
    store,
    strips,
    where,
)
from sim.jit import compiled, inlined

AHEAD = 2  # cards that are shuffled before their turn: as many as can lie face down


class Shuffler(NamedTuple):
    seeds: Array  # [4, lane]: generators that seed the next ones afresh for each shoe
    generators: Array
    decks: Array  # [card value, lane]: every fence but the last, which all picks are below
    picks: Array  # [lane]
    cards: Array  # [depth, lane]: the shoes, as far as they are shuffled


class Lanes(NamedTuple):
    """Each array has an element for each lane."""

    points: Array  # of every card that it has taken
    refills: Array  # of its shoe, which has run dry so many times
    forgotten: Array  # what the cards before the last refill add to its place in `Shoe.readings`
    registers: Array  # the hands that it has set aside
    bets: Array  # for its game, from `Shoe.bets`
    ended: Array  # the payoff of the game that it has finished in this round, or else -1
    places: Array  # its place in `Shoe.bets` then, from the round's first row
    blanks: Array  # the code that it logs in a round in which it finishes no game
    words: Words  # for the coins
    listed: Array  # room to list lanes


class Log(NamedTuple):
    """Several deals, each of a shoe to a lane. A round is so few steps that it ends one game at most."""

    codes: Array  # [round, lane]: a blank, or the game's part of `Shoe.bets` plus the number of its payoff
    ends: Array  # [deal]: the rounds so far
    ran_dry: Array  # [deal, lane]


@compiled
def deal_shoes(
    steps: Array, flow: Flow, shoe: Shoe, shuffler: Shuffler, lanes: Lanes, states: Array, log: Log
) -> None:
    """Fill the log."""
    idle, rounds = len(steps) - 1, 0
    for deal in range(len(log.ends)):
        # With seeds of their own, these shoes are the same however deep the last ones were dealt.
        for strip in range(strips()):
            for word in range(4):
                store(shuffler.generators, word, strip, random_picks(shuffler.seeds, strip))
        for lane in range(LANES):
            states[lane], lanes.refills[lane], lanes.forgotten[lane] = flow.start, 0, 0
            lanes.points[lane], lanes.bets[lane] = shoe.first_points, shoe.bets[shoe.first_points]
        depth, step, playing = -AHEAD, 0, True
        while playing:
            _shuffle_in(shoe, shuffler, depth + AHEAD)
            if depth >= 0:
                # A game may start with a pause, though it never ends without a card.
                for _ in range(1 + (flow.start < flow.first_draw)):
                    _resume(flow, shoe, lanes, states, depth)
                    _finish(flow, lanes, states, step * shoe.span, depth >= shoe.cut_card, idle)
                if (step := step + 1) == flow.round:
                    _log(shoe, lanes, log.codes, rounds, depth + 1 - step)
                    step, rounds, playing = 0, rounds + 1, depth < shoe.cut_card or any_below(states, idle)
                if depth + AHEAD >= shoe.fences[-1]:
                    _near_the_end(flow, shoe, lanes, shuffler.cards, states, depth, idle)
                _step(steps, shoe, lanes, shuffler.cards, states, depth)
            depth += 1
        log.ends[deal] = rounds
        for lane in range(LANES):
            log.ran_dry[deal, lane] = lanes.refills[lane] > 0


@inlined
def _shuffle_in(shoe: Shoe, shuffler: Shuffler, depth: int) -> None:
    """Pick each lane's card at this depth from those that are left. Past the last comes a fresh shoe."""
    _, generators, decks, picks, cards = shuffler
    left = shoe.fences[-1] - depth % shoe.fences[-1]
    if left == shoe.fences[-1]:
        for value in range(len(decks)):
            for strip in range(strips()):
                store(decks, value, strip, full(shoe.fences[value], np.int16))
    # Lemire's multiplication. It is exactly uniform, since the few products that would not be are redrawn.
    unfair, missing = np.uint32(2**16) % np.uint32(left), LANES
    is_first = True
    while missing:
        missing = 0
        for strip in range(strips()):
            bits = random_picks(generators, strip)
            drawn = astype(high_product(bits, full(left, np.uint16)), np.int16)
            pick = where(bits * left < unfair, -1, drawn)
            if not is_first:
                pick = where(load(picks, 0, strip) < 0, pick, load(picks, 0, strip))
            store(picks, 0, strip, pick)
            missing += count(pick < 0)
        is_first = False
    for strip in range(strips()):
        store(cards, depth, strip, take(load(picks, 0, strip), decks, strip, 1))


@inlined
def _step(steps: Array, shoe: Shoe, lanes: Lanes, cards: Array, states: Array, depth: int) -> None:
    for strip in range(strips()):
        card, points = load(cards, depth, strip), load(lanes.points, 0, strip)
        for step in range(len(shoe.point_steps)):
            points = points + where(
                card < shoe.point_steps[step, 0], 0, full(shoe.point_steps[step, 1], np.int16)
            )
        store(lanes.points, 0, strip, points)
        row = astype(load(states, 0, strip), np.uint32) * steps.shape[1]
        store(states, 0, strip, gather(steps, row + astype(card, np.uint32)))


@inlined
def _finish(flow: Flow, lanes: Lanes, states: Array, row: int, is_cut: bool, idle: int) -> None:
    """Note the games that are over, and before the cut card start the next."""
    for strip in range(strips()):
        state = load(states, 0, strip)
        ended = load(lanes.ended, 0, strip)
        place = load(lanes.places, 0, strip)
        is_over = state < flow.first_draw
        store(lanes.ended, 0, strip, where(is_over, astype(state - flow.first_payoff, np.int16), ended))
        if not is_cut:
            store(lanes.places, 0, strip, where(is_over, load(lanes.points, 0, strip) + row, place))
        store(states, 0, strip, where(is_over, idle if is_cut else flow.start, state))


@inlined
def _log(shoe: Shoe, lanes: Lanes, codes: Array, row: int, first_depth: int) -> None:
    """Log a round's games, and look up the bets for those that follow them."""
    for strip in range(strips()):
        if first_depth < shoe.cut_card:
            later = gather(
                shoe.bets[first_depth * shoe.span :], astype(load(lanes.places, 0, strip), np.uint32)
            )
        else:
            later = full(0, np.uint16)
        ended, bets = load(lanes.ended, 0, strip), load(lanes.bets, 0, strip)
        store(
            codes, row, strip, where(ended < 0, load(lanes.blanks, 0, strip), bets + astype(ended, np.uint16))
        )
        store(lanes.bets, 0, strip, where(ended < 0, bets, later))
        store(lanes.ended, 0, strip, full(-1, np.int16))


@inlined
def _resume(flow: Flow, shoe: Shoe, lanes: Lanes, states: Array, depth: int) -> None:
    """Take each lane on from its pause, to a draw or a payoff. Most are at forks, which need no branch."""
    for number in range(lanes_below(states, flow.first_coin, lanes.listed) if flow.first_coin else 0):
        lane = lanes.listed[number]
        states[lane] = _past_fork(flow, shoe, lanes, lane, np.uint32(states[lane]), depth)
    for number in range(lanes_below(states, flow.first_payoff, lanes.listed) if flow.first_payoff else 0):
        lane = lanes.listed[number]
        state = np.uint32(states[lane])
        while state < flow.first_payoff:
            about: Any = np.uint32(flow.pauses[state, ABOUT])
            if state < flow.first_coin:
                then = _past_fork(flow, shoe, lanes, lane, state, depth)
            elif state < flow.first_aside:
                then = flow.pauses[
                    state, np.uint8(random_word(lanes.words) < flow.heads_below[state - flow.first_coin])
                ]
            elif state < flow.first_netting:
                then, lanes.registers[lane] = flow.pauses[state, 0], with_hand(lanes.registers[lane], about)
            else:
                then = flow.netted[about, net_of(lanes.registers[lane], about, flow.shares, flow.plus)]
                lanes.registers[lane] = 0
            state = np.uint32(then)
        states[lane] = state


@inlined
def _past_fork(flow: Flow, shoe: Shoe, lanes: Lanes, lane: int, fork: np.uint32, depth: int) -> Any:
    place = depth * shoe.span + lanes.points[lane] - lanes.forgotten[lane] - flow.pauses[fork, UNSEEN]
    return flow.pauses[
        fork, flow.heads_at[np.uint32(flow.pauses[fork, ABOUT] + shoe.readings[np.uint64(place)])]
    ]


@inlined
def _near_the_end(
    flow: Flow, shoe: Shoe, lanes: Lanes, cards: Array, states: Array, depth: int, idle: int
) -> None:
    """A card that the table deals late really came first. That matters once a shoe may run dry."""
    for lane in range(LANES):
        state = states[lane]
        for behind in range(depth + flow.late[state], depth, -1):
            cards[behind, lane], cards[behind - 1, lane] = cards[behind - 1, lane], cards[behind, lane]
        if state != idle and depth + flow.late[state] >= (lanes.refills[lane] + 1) * shoe.fences[-1]:
            place = depth * shoe.span + lanes.points[lane] - flow.pauses[state, UNSEEN]
            lanes.refills[lane], lanes.forgotten[lane] = lanes.refills[lane] + 1, place - shoe.first_points
