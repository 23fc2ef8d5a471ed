"""What must hold for every rule key. A new key joins these tests by being declared: nothing lists it."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count, product
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

import sim
from sim.game import machine
from sim.game.hole_card import start_with_hole_card_last
from sim.game.moves import HIT, STAND
from sim.game.rules import KEYS, TYPES
from sim.game.special_hands import SpecialHand
from sim.game.variants import nearby_values, switched_off_by
from sim.inputs.rule_files import preset

# These say how games are dealt or who deals them, and no strategy insures.
NOT_OF_PLAY = "copies", "replace", "penetration", "dealer", "insurance"
SHOWN = {"dealer_shows_card": True, "natural_priority": "both", "natural_pays": 1.5}
TINY = sim.Rules([1, 2], target=4, ace_bonus=1, dealer="stand-at-4", double="any", split_hands=2, **SHOWN)
# Few card values keep these small, though a hand can have many cards.
GAMES = [
    sim.Rules([1, 5, 10, 10], ace_bonus=10, dealer="stand-at-13", double="any", surrender="late", **SHOWN),
    sim.Rules([3, 4, 10], dealer="stand-at-15", card_trick=5, dealer_shows_card=True),
    TINY,
    replace(TINY, dealer_peeks=True, card_trick=3, card_trick_pays=2, natural_pays=3, hit_split_aces=True),
    # Hands grow long here, and the dealer's weak totals make it worth doubling late.
    sim.Rules(
        [1, 2],
        target=6,
        dealer="stand-at-3",
        double="any",
        double_up_to=3,
        hit_after_double=True,
        double_rescue=True,
        **SHOWN,
    ),
]
# Slower, and so only for a key that changes none of those.
MORE_GAMES = [
    sim.Rules([1, 3], target=5, ace_bonus=1, dealer="stand-at-4", split_hands=3, dealer_shows_card=True),
    sim.Rules([1, 1, 3], target=6, ace_bonus=2, dealer="stand-at-5", split_hands=2, double="any", **SHOWN),
    sim.Rules([1, 2], target=4, ace_bonus=1, dealer="stand-at-2", natural_pays=0.5, double="any"),
    sim.Rules([1, 4, 4, 4], target=9, dealer="stand-at-8", double="any", win_pays=3, dealer_shows_card=True),
]
MOST_STATES = 20_000
FEWER_CARDS = {1, 2, 6, 10, 11}  # which make naturals, tricks and every total, in far fewer ways


class TooLargeError(Exception):
    pass


def lists_for(rules, kind):
    """Short lists of the type that a key holds: of the game's cards, or of entries that use every field."""
    low, *_, high = rules.deck.values
    if kind is not SpecialHand:
        return [tuple(card for card in rules.cards if card != left_out) for left_out in (low, high)]
    known_by = [{"cards": (low, low, high)}, {"cards": (low, high)}, {"size": 3}, {"total": rules.target - 1}]
    effects = [
        {"seat": "both", "rank": 2},
        {"pays": 3, "after_split": False},
        {"pays": 3, "after_double": False, "stands": True},
        {"seat": "dealer", "wins_at_once": True},
    ]
    entries = [hand | effect for hand, effect in product(known_by, effects)]
    entries.append({"name": "long", "size": 4, "or_more": True, "seat": "both", "rank": 1, "pays": 2})
    assert {field for entry in entries for field in entry} == set(kind.__struct_fields__)
    return [[entry] for entry in entries]


def changes_of(rules, key):
    """The games in which the key has another value. A number with no nearby values is tried at a few."""
    kind = get_args(TYPES[key])[0]
    of_its_type = (False, True) if kind is bool else get_args(kind) if get_origin(kind) is Literal else ()
    values = dict.fromkeys([*nearby_values(rules, key), *of_its_type] or [2, 3, 5])
    if get_origin(kind) is tuple:
        values = [*nearby_values(rules, key), *lists_for(rules, get_args(kind)[0])]
    for value in (
        [] if switched_off_by(rules, key) else [each for each in values if each != getattr(rules, key)]
    ):
        with suppress(sim.InputError):
            yield replace(rules, **{key: value})


@cache
def edge_forgetting_nothing(rules):
    """Against a player who knows every card in every hand, by plain recursion on the state machine."""
    dealer_stands_at, states = int(rules.dealer.rpartition("-")[2]), count()

    def in_order(hand):
        return hand._replace(cards=tuple(sorted(hand.cards)))

    @cache
    def value(state):
        if next(states) > MOST_STATES:
            raise TooLargeError
        match turn := machine.turn(rules, state):
            case machine.OVER:
                return machine.payoff(rules, state)
            case machine.SET_ASIDE:
                return value(machine.after_setting_aside(rules, state))
            case machine.PLAYER_MOVE:
                allowed = machine.moves(rules, state, "player")
                return max(value(machine.after_move(rules, state, "player", move)) for move in allowed)
            case machine.DEALER_MOVE:
                move = HIT if state.dealer.total < dealer_stands_at else STAND
                return value(machine.after_move(rules, state, "dealer", move))
        seat = "player" if turn is machine.PLAYER_CARD else "dealer"
        deck = (getattr(state, seat).size < rules.opening_cards and rules.opening_deck) or rules.cards
        chances = {card: deck.count(card) / len(deck) for card in deck}
        after = {card: machine.after_card(rules, state, seat, card) for card in chances}
        return sum(
            chances[card] * value(each._replace(**{seat: in_order(getattr(each, seat))}))
            for card, each in after.items()
        )

    return -value(start_with_hole_card_last(rules))


def changes_anything(rules, key):
    """Checks each game that is small enough on the way."""
    edges = [edge_forgetting_nothing(rules)]
    for game in changes_of(rules, key):
        with suppress(TooLargeError):
            edges.append(edge_forgetting_nothing(game))
            forgetting, by_view = sim.solve(["optimal", "basic"], game).dealer_edge
            assert forgetting == pytest.approx(edges[-1], abs=1e-11), (
                f"forgetting.py forgets too much of {game}"
            )
            assert by_view == pytest.approx(edges[-1], abs=1e-11), (
                f"a cell in view.py says too little of {game}"
            )
    return np.ptp(edges) > 1e-9


@pytest.mark.parametrize("key", [key for key in KEYS if key not in NOT_OF_PLAY])
def test_forgetting_and_playing_by_view_lose_nothing(key):
    changed = [changes_anything(rules, key) for rules in GAMES]
    is_tested = any(changed) or any(changes_anything(rules, key) for rules in MORE_GAMES)
    assert is_tested, f"{key} changes none of these games; add one in which it matters."


def games_to_deal(number):
    """Between them, they change every key of the casino's game that can be changed."""
    generator, base = random.Random(1), replace(preset("casino"), split_hands=2, insurance=False)
    games, keys = [replace(base, replace=True, card_trick=5), *[base] * (number - 1)], list(KEYS)
    generator.shuffle(keys)
    for key in [key for key in keys if key not in (*NOT_OF_PLAY, "split_hands")]:
        changes = [(at, each) for at in range(number) for each in changes_of(games[at], key)]
        # The first game keeps its trick.
        changes = [(at, each) for at, each in changes if at or each.card_trick == 5]
        if changes:
            at, games[at] = generator.choice(changes)
    return [
        *(replace(each, cards=sorted(FEWER_CARDS.intersection(each.cards)) * 4) for each in games),
        replace(preset("lab"), card_trick=4, card_trick_pays=1.5),
        preset("easy21"),
        replace(preset("pontoon"), split_hands=2),
    ]


def mean_return(rules, strategy, steps=150):
    """In an environment, for an agent that makes the best allowed move by the strategy's Q-table."""
    q, environments = np.nan_to_num(sim.q_table(strategy, rules), nan=-9), sim.env(rules, 4096)
    observations, info = environments.reset(seed=1)
    rewards, is_counted = [], np.ones(4096, bool)
    while is_counted.any():
        values = np.where(info.get("action_mask", 1), q[observations[: q.ndim - 1]], -np.inf)
        observations, reward, is_over, _, info = environments.step(values.argmax(axis=1))
        rewards.append(reward[is_over & is_counted])
        is_counted &= ~is_over | (len(rewards) < steps)  # each game that starts is finished
    return np.concatenate(rewards)


@pytest.mark.parametrize("rules", games_to_deal(5), ids=count())
def test_every_way_of_dealing_plays_the_solved_game(rules):
    def fits(edge, payoffs):
        return abs(edge + payoffs.mean()) < 4 * payoffs.std() / len(payoffs) ** 0.5

    for run in sim.simulate(["optimal", "basic"], rules, games="8M", seed=1).itertuples():
        assert run.exact_edge == pytest.approx(sim.solve(run.strategy, rules).dealer_edge[0], abs=1e-12)
        assert abs(run.dealer_edge - run.exact_edge) < 2 * (run.edge_high - run.dealer_edge), rules
        assert fits(run.exact_edge, sim.games(run.strategy, rules, games="200k", seed=1).payoff), rules
        assert fits(run.exact_edge, mean_return(rules, run.strategy)), rules
