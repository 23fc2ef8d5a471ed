"""Dealing whole shoes, one to a lane. The kernel knows no blackjack: it only follows a table.

Every lane takes a card in every step, so all the shoes are equally deep, and are shuffled as they are dealt.
Pauses take no card, so lanes pass them between steps, one lane at a time.
"""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import (
    Words,
    any_below,
    draw_without_replacement,
    lanes_below,
    random_picks,
    random_word,
)
from sim.dealing.ordering import NEXT, Array, StepTable
from sim.dealing.shoes.layout import CountedShoe
from sim.dealing.shoes.luck import Luck, log_finished_games, start_shoes, weigh_cards, weigh_coin
from sim.dealing.shoes.stepping import past_count
from sim.dealing.stepping import past_split_hand
from sim.dealing.vectors import LANES, astype, count, full, gather, high_product, load, store, strips, where
from sim.jit import compiled, inlined

AHEAD = 2  # cards that are shuffled before their turn: as many as can lie face down


class Shuffler(NamedTuple):
    seeds: Array  # [4, lane]: generators that seed the next ones afresh for each shoe
    generators: Array
    decks: Array  # [card value, lane]: cumulative counts, without the last, which all picks are below
    picks: Array  # [lane]


class Lanes(NamedTuple):
    """Each array has an element for each lane. A place is as in `CountedShoe`."""

    states: Array
    points: Array  # of every card that it has taken
    refills: Array  # of its shoe, which has run dry so many times
    forgotten: Array  # what the cards before the last refill add to its place
    set_aside: Array  # its finished split hands
    level_codes: Array  # of the count when its game began
    ended: Array  # the number of the payoff of the game that it has finished in this round, or else -1
    places: Array  # its place then, less that of the round's depth
    blanks: Array  # the code that it logs in a round in which it finishes no game
    words: Words  # for the coins
    listed: Array  # room to list lanes


class Log(NamedTuple):
    """Several deals, each of a shoe to a lane. A round is so few steps that it ends one game at most."""

    codes: Array  # [round, lane]: a game's code, or a blank
    ends: Array  # [deal]: the rounds so far
    ran_dry: Array  # [deal, lane]
    # Only to take up a shoe in the middle are these kept in full. Else there is one deal of cards.
    cards: Array  # [deal, depth, lane]: the shoes, as far as they are shuffled
    starts: Array  # [round, lane]: where a game has ended, the place at which the next one starts
    lucks: Array  # [round, lane]: where a game has ended, its luck. It has no rows if none is weighed


@compiled
def deal_shoes(
    table: StepTable,
    steps: Array,
    round_steps: int,
    shoe: CountedShoe,
    shuffler: Shuffler,
    lanes: Lanes,
    log: Log,
    luck: Luck | None,
) -> None:
    """Fill the log."""
    rounds = 0
    for deal in range(len(log.ends)):
        # With seeds of their own, these shoes are the same however deep the last ones were dealt.
        for strip in range(strips()):
            for word in range(4):
                store(shuffler.generators, word, strip, random_picks(shuffler.seeds, strip))
        for lane in range(LANES):
            lanes.states[lane], lanes.refills[lane], lanes.forgotten[lane] = table.start, 0, 0
            lanes.points[lane], lanes.level_codes[lane] = shoe.first_place, shoe.level_codes[shoe.first_place]
        start_shoes(luck)
        cards, depth, step, playing = log.cards[deal % len(log.cards)], -AHEAD, 0, True
        while playing:
            _shuffle_in(shoe, shuffler, cards, depth + AHEAD)
            if depth >= 0:
                # A game may start with a pause, though it never ends without a card.
                for _ in range(1 + (table.start < table.first_draw)):
                    _pass_pauses(table, shoe, lanes, depth, luck)
                    log_finished_games(luck, table, lanes.states, log.lucks, rounds)
                    _finish_games(table, lanes, step * shoe.span, depth >= shoe.cut_card)
                if (step := step + 1) == round_steps:
                    _log_round(shoe, lanes, log, rounds, depth + 1 - step)
                    playing = depth < shoe.cut_card or any_below(lanes.states, table.idle)
                    step, rounds = 0, rounds + 1
                if depth + AHEAD >= shoe.cumulative_counts[-1]:
                    # From here a card may come from either of two shoes, so its luck is left in.
                    _refill_dry_shoes(table, shoe, lanes, cards, depth)
                else:
                    weigh_cards(luck, shoe, depth, cards[depth], lanes.states, lanes.points, lanes.set_aside)
                _take_cards(steps, shoe, lanes, cards, depth)
            depth += 1
        log.ends[deal] = rounds
        for lane in range(LANES):
            log.ran_dry[deal, lane] = lanes.refills[lane] > 0


@inlined
def _shuffle_in(shoe: CountedShoe, shuffler: Shuffler, cards: Array, depth: int) -> None:
    """Pick each lane's card at this depth from those that are left. Past the last comes a fresh shoe."""
    _, generators, decks, picks = shuffler
    size = shoe.cumulative_counts[-1]
    left = size - depth % size
    if left == size:
        for value in range(len(decks)):
            for strip in range(strips()):
                store(decks, value, strip, full(shoe.cumulative_counts[value], np.int16))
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
        store(cards, depth, strip, draw_without_replacement(load(picks, 0, strip), decks, strip, 1))


@inlined
def _take_cards(steps: Array, shoe: CountedShoe, lanes: Lanes, cards: Array, depth: int) -> None:
    for strip in range(strips()):
        card, points = load(cards, depth, strip), load(lanes.points, 0, strip)
        for step in range(len(shoe.point_steps)):
            first_value, change = shoe.point_steps[step, 0], shoe.point_steps[step, 1]
            points = points + where(card < first_value, 0, full(change, np.int16))
        store(lanes.points, 0, strip, points)
        row = astype(load(lanes.states, 0, strip), np.uint32) * steps.shape[1]
        store(lanes.states, 0, strip, gather(steps, row + astype(card, np.uint32)))


@inlined
def _finish_games(table: StepTable, lanes: Lanes, place_in_round: int, is_cut: bool) -> None:
    """Note the games that are over, and before the cut card start the next."""
    first_ending = table.idle + 1
    for strip in range(strips()):
        state = load(lanes.states, 0, strip)
        ended = load(lanes.ended, 0, strip)
        place = load(lanes.places, 0, strip)
        is_over = state >= first_ending
        store(lanes.ended, 0, strip, where(is_over, astype(state - first_ending, np.int16), ended))
        if not is_cut:
            store(
                lanes.places, 0, strip, where(is_over, load(lanes.points, 0, strip) + place_in_round, place)
            )
        store(lanes.states, 0, strip, where(is_over, table.idle if is_cut else table.start, state))


@inlined
def _log_round(shoe: CountedShoe, lanes: Lanes, log: Log, row: int, first_depth: int) -> None:
    """Log a round's games, and look up the count for those that follow them."""
    for strip in range(strips()):
        later = full(0, np.uint16)
        if first_depth < shoe.cut_card:
            places = astype(load(lanes.places, 0, strip), np.uint32)
            later = gather(shoe.level_codes[first_depth * shoe.span :], places)
            if len(log.starts):
                store(log.starts, row, strip, places + first_depth * shoe.span)
        ended, levels = load(lanes.ended, 0, strip), load(lanes.level_codes, 0, strip)
        codes = where(ended < 0, load(lanes.blanks, 0, strip), levels + astype(ended, np.uint16))
        store(log.codes, row, strip, codes)
        store(lanes.level_codes, 0, strip, where(ended < 0, levels, later))
        store(lanes.ended, 0, strip, full(-1, np.int16))


@inlined
def _pass_pauses(table: StepTable, shoe: CountedShoe, lanes: Lanes, depth: int, luck: Luck | None) -> None:
    """Take each lane on to a draw or an ending. Most pauses are the count's, so a quick loop is first."""
    states, listed = lanes.states, lanes.listed
    for number in range(lanes_below(states, table.first_aside, listed) if table.first_aside else 0):
        lane = listed[number]
        states[lane] = past_count(table, shoe, np.uint32(states[lane]), _place(shoe, lanes, lane, depth))
    for number in range(lanes_below(states, table.first_draw, listed) if table.first_draw else 0):
        lane = listed[number]
        state = np.uint32(states[lane])
        while state < table.first_draw:
            if state < table.first_aside:
                state = past_count(table, shoe, state, _place(shoe, lanes, lane, depth))
            elif state < table.first_coin:
                state, lanes.set_aside[lane] = past_split_hand(table, state, lanes.set_aside[lane])
            else:
                coin, word = state - table.first_coin, random_word(lanes.words)
                weigh_coin(luck, table, lane, coin, word)
                state = table.rows[state, NEXT + (word < table.heads_below[coin])]
        states[lane] = state


@inlined
def _place(shoe: CountedShoe, lanes: Lanes, lane: int, depth: int) -> int:
    place: int = depth * shoe.span + lanes.points[lane] - lanes.forgotten[lane]
    return place


@inlined
def _refill_dry_shoes(table: StepTable, shoe: CountedShoe, lanes: Lanes, cards: Array, depth: int) -> None:
    """The cards that the dealer is owed really came first, so near a shoe's end the player reaches past them.

    Reaching past the end starts a fresh shoe, and a fresh count.
    """
    for lane in range(LANES):
        state = lanes.states[lane]
        reached = depth + shoe.owed[state]
        for behind in range(reached, depth, -1):
            cards[behind, lane], cards[behind - 1, lane] = cards[behind - 1, lane], cards[behind, lane]
        if state != table.idle and reached >= (lanes.refills[lane] + 1) * shoe.cumulative_counts[-1]:
            lanes.refills[lane] += 1
            lanes.forgotten[lane] += (
                _place(shoe, lanes, lane, depth) - shoe.face_down[state] - shoe.first_place
            )
