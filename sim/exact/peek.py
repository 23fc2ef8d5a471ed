"""What a move is worth given that the dealer has peeked and found no natural, as published tables have it.

A table deals the hole card last, so its values include the games that a natural undoes. Those are taken out.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.game import machine
from sim.game.hole_card import undone_by_peek
from sim.game.machine import State
from sim.game.moves import Move
from sim.game.rules import Rules
from sim.model.table import Floats


class Undone(NamedTuple):
    """The games in which the peek undoes a move. Each array is indexed by deck and move."""

    chance: Floats
    payoff: Floats  # their part of the mean payoff
    wins: Floats  # their part of the chance of winning

    def without(self, mean: Floats, their_part: Floats) -> Floats:
        """A mean over all games as a mean over the others."""
        return (mean - their_part) / np.maximum(1 - self.chance, 1e-300)


def undone(rules: Rules, state: State, decks: NDArray[np.integer[Any]]) -> Undone:
    """A row of `decks` holds how many of each card value are unseen, and last their sum."""
    found = Undone(*np.zeros((3, len(decks), len(Move))))
    if rules.opening_deck:  # whose cards go back, so every row is the same
        decks = np.array([[*map(rules.opening_deck.count, rules.deck.values), len(rules.opening_deck)]])
    for move in machine.moves(rules, state, "player"):
        for cards, payoff in undone_by_peek(rules, state, move):
            chance = np.ones(len(found.chance))
            for drawn, card in enumerate(cards):
                same, in_all = (0, 0) if rules.replace else (cards[:drawn].count(card), drawn)
                chance *= (decks[:, rules.deck.values.index(card)] - same) / (decks[:, -1] - in_all)
            found.chance[:, move] += chance
            found.payoff[:, move] += chance * payoff
            found.wins[:, move] += chance * (payoff > 0)
    return found
