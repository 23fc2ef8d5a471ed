"""Live games: those of a function that flips its own coins, which is called at each of its decisions.

Its chances are unknown, so no table can hold its answers and nothing can be solved. The table leaves its
choices open instead, and games are dealt through it in Python, one after another. So a function may also
remember a flip from one decision to the next.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sim.errors import InputError
from sim.game.machine import Ending, Seat
from sim.game.moves import MOVES
from sim.game.rules import Rules
from sim.model.labels import COIN, DEALER_CHOICE, DRAW, END, PLAYER_CHOICE, SETTING_ASIDE
from sim.policy.asking import Asker


class LiveGame(NamedTuple):
    """A table as plain lists, which Python reads fastest and an entry's process can be sent."""

    rules: Rules
    seats: tuple[Seat, ...]  # whose functions are called
    # For each state: its kind, its successors, and what is needed to go on. That is a choice's seat and
    # situation, a coin's chance of heads, the hand that is set aside, or the ending or error.
    states: list[tuple[int, list[int], Any]]
    shares: Mapping[int, Mapping[Any, float]]  # as in `Table`


def deal_live(game: LiveGame, askers: Mapping[Seat, Asker], seed: str, games: int) -> Counter[Ending]:
    """The endings of so many games, each from a fresh deck."""
    return Counter(_endings(game, askers, random.Random(f"cards {seed}"), games))


def _endings(
    game: LiveGame, askers: Mapping[Seat, Asker], generator: random.Random, games: int
) -> Iterator[Ending]:
    deck, states, chance = game.rules.deck, game.states, generator.random
    cards = [deck.values.index(card) for card in deck.cards]  # as columns of the table
    for _ in range(games):
        state, left, set_aside = len(states) - 1, len(cards), []
        while True:
            kind, successors, detail = states[state]
            if kind == DRAW:
                column = cards[pick := int(chance() * left)]
                if not deck.replace:  # it moves to the end, out of reach until the next game
                    left -= 1
                    cards[pick], cards[left] = cards[left], column
            elif kind in (PLAYER_CHOICE, DEALER_CHOICE):
                seat, situation = detail
                if isinstance(decision := askers[seat].ask_afresh(situation), InputError):
                    raise decision
                column = decision.index(1) if 1 in decision else generator.choices(MOVES, decision)[0]
            elif kind == COIN:
                column = chance() < detail
            elif kind == SETTING_ASIDE:
                set_aside.append(detail)
                column = 0
            else:
                assert kind == END
                break
            state = successors[column]
        if isinstance(detail, InputError):
            raise detail
        if set_aside and state in game.shares:
            net = detail.payoff + sum(game.shares[state][hand] for hand in set_aside)
            detail = detail._replace(payoff=round(net, 9))
        yield detail
