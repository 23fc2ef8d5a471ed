"""A game's table as an environment steps through it, with what an agent observes in each state."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from sim.dealing.ordering import Array, StepTable, in_order
from sim.dealing.shoes.layout import CountedShoe, counted_shoe, rough_reach
from sim.dealing.stepping import cards_of
from sim.game.hands import Hand, Origin
from sim.game.machine import State, player_moves
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND_OR_HIT, Moves
from sim.game.observations import (
    UPCARD,
    Observation,
    action_count,
    observation_sizes,
    observe,
    observed_hands,
)
from sim.game.rules import Rules
from sim.game.view import PlayerView, face_up
from sim.model.labels import PlayerChoice
from sim.model.readings import Readings
from sim.model.table import Table

BETTING = 32  # the row of `Offers.masks` for choosing a bet. Each lower one has a bit for each allowed move


class EnvTables(NamedTuple):
    """An observation is that of the player's hand plus that of the dealer's.

    Endings forget the hands, so each game keeps its own, numbered as in `ObservedHands`. The player's hands
    at a choice are numbered on from those, since their observations also say which moves are allowed.
    """

    table: StepTable
    payoffs: Array  # [ending]
    allowed: Array  # [state]: its row of `Offers.masks`
    hand_at: Array  # [choice]: the player's
    player_after: Array  # [hand, card value]
    player_observed: Array  # [hand]: all the parts, packed in one number
    dealer_after: Array
    dealer_observed: Array
    first_bits: Array  # [part]: where it starts in such a number. One more says where the last part ends


class EnvShoe(NamedTuple):
    """A fresh deck is a shoe that is shuffled for every game."""

    counted: CountedShoe
    is_fresh: bool
    replace: bool
    cards: Array  # in order
    counts: Array  # [card value]
    levels: Array  # [place]: the count, or empty if none is observed


class Offers(NamedTuple):
    """What an agent may choose from."""

    bets: Array  # [action], or empty if there is no choice of bet
    masks: Array  # [row, action]: 1 if it is allowed


class Starts(NamedTuple):
    """The observations at which the player has a move to make, from which a game can be started."""

    numbers: dict[Observation, int]
    start_at: Array  # [choice]: the start that it counts as, or -1
    moves: Array  # [start]: a bit for each that may be made on the way there
    upcards: Array  # [start], or empty unless the dealer shows just one card


class EnvLayout(NamedTuple):
    tables: EnvTables
    origins: Array  # as in `Ordered`
    starts: Starts


def lay_out_environment(walked: Table, rules: Rules) -> EnvLayout:
    table, origins, endings = in_order(walked, rules.split_hands, rough_reach(walked, rules))
    player, dealer = observed_hands(rules, "player"), observed_hands(rules, "dealer")
    choices = slice(table.first_choice, table.first_draw)
    states = [walked.label(state, PlayerChoice).state for state in origins[choices].tolist()]
    views, view_at = _views_of(rules, states)
    at_choices = dict.fromkeys((view.hand, view.moves) for view in views)
    hands = {each: number for number, each in enumerate(at_choices, len(player.after))}
    observed_alone = [observe(rules, PlayerView(hand, Hand(), 0, moves)) for hand, moves in hands]
    # A game that is over at the deal is ended by hitting or standing.
    allowed = np.full(table.idle + 1 + len(endings), _bits(STAND_OR_HIT), np.uint8)
    allowed[choices] = np.array([_bits(view.moves) for view in views], np.uint8)[view_at]
    allowed[table.idle] = BETTING
    first_bits = np.cumsum([0, *(size.bit_length() for size in observation_sizes(rules))])
    tables = EnvTables(
        table,
        np.array([ending.payoff for ending in endings]),
        allowed,
        np.array([hands[view.hand, view.moves] for view in views], np.uint32)[view_at],
        np.array(player.after + [player.after[player.number_of(hand)] for hand, _ in hands], np.uint32),
        np.array(player.observed + observed_alone) @ (1 << first_bits[:-1]),
        np.array(dealer.after, np.uint32),
        np.array(dealer.observed) @ (1 << first_bits[:-1]),
        first_bits,
    )
    return EnvLayout(tables, origins, _starts(rules, views, view_at))


def env_shoe(walked: Table, origins: Array, rules: Rules, readings: Readings, is_counted: bool) -> EnvShoe:
    return EnvShoe(
        counted_shoe(walked, origins, rules, readings),
        not rules.penetration,
        rules.replace,
        cards_of(rules.deck),
        np.array(rules.deck.counts, np.int16),
        readings.levels.ravel() if is_counted else np.zeros(0, np.int32),
    )


def offers_of(rules: Rules, bets: Sequence[float]) -> Offers:
    actions = np.arange(max(action_count(rules), len(bets)))
    for_moves = (np.arange(BETTING)[:, None] >> actions) & 1
    return Offers(np.array(bets, float), np.vstack([for_moves, actions < len(bets)]).astype(np.int8))


def _views_of(rules: Rules, states: list[State]) -> tuple[list[PlayerView], Array]:
    """The distinct views, and the number of each state's. A split hand's is told by its `origin`."""
    moves_for, shown = cache(partial(player_moves, rules)), cache(partial(face_up, rules))
    numbers: dict[tuple[Hand, Hand, Moves], int] = {}
    view_at = [
        numbers.setdefault((player, shown(dealer), moves_for(player, context.hands)), len(numbers))
        for player, dealer, context in states
    ]
    views = [PlayerView(hand, dealer, 0, moves) for hand, dealer, moves in numbers]
    return views, np.array(view_at, np.uint32)


def _starts(rules: Rules, views: list[PlayerView], view_at: Array) -> Starts:
    """Of the hands that are observed alike, a split one starts a game only if there is no other."""
    alike: dict[Observation, dict[bool, list[int]]] = {}
    for number, view in enumerate(views):
        is_split = view.hand.origin is not Origin.DEALT
        alike.setdefault(observe(rules, view), {}).setdefault(is_split, []).append(number)
    start_at, moves = np.full(len(views), -1), []
    for start, by_kind in enumerate(alike.values()):
        is_split, plainest = min(by_kind.items())
        start_at[plainest], is_doubled = start, views[plainest[0]].hand.stake > 1
        moves.append(_bits((HIT, *[DOUBLE] * is_doubled, *[SPLIT] * is_split)))
    upcards = [observation[UPCARD] for observation in alike if rules.cards_shown == 1]
    numbers = {observation: start for start, observation in enumerate(alike)}
    return Starts(numbers, start_at[view_at], np.array(moves, np.int64), np.array(upcards, np.int64))


def _bits(moves: Moves) -> int:
    return sum(1 << move for move in moves)
