"""The exact value of a split, from one hand.

A game's mean result is the sum of its hands' means, and cards are exchangeable, so each hand may be dealt as
if it came first. The other hands then matter only through whether their second cards were the pair's card,
and those can be dealt last of all, from whatever the dealer leaves. So each ending of the one hand gets a
weight: the mean number of hands like it, given the cards that are left.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from sim.exact.playouts import Playouts, Weights, fill_in_means, played_out
from sim.exact.positions import Positions, Unfolding
from sim.exact.removals import put_back
from sim.game.deck import Deck
from sim.model.labels import KEPT, PAIRED, SPLITTING, UNDONE, UNPAIRED, End, Splitting
from sim.model.table import NOWHERE, Floats, Indices, Table

# Weights are polynomials in which this stands for "one more card is the pair's".
SAME = Polynomial([0.0, 1.0])
ONE = SAME**0


class Part(NamedTuple):
    """Split hands that all have the same weight, such as those that start with an 8 and then another card."""

    splits: NDArray[np.intp]  # the positions at which they start
    column: int  # of those positions
    pair: int  # the card's column in the deck
    weight: Polynomial
    is_put_back: bool  # whether the other hand's card is taken to be back in the deck
    own: slice  # their positions
    playouts: Playouts


class SplitHands(NamedTuple):
    """A game's split hands, as they are with one deck."""

    parts: list[Part]
    weights: list[Weights]  # of each part

    def weight(self, positions: Positions) -> Floats:
        """How many hands are at each position for each time that it is reached."""
        weight = np.ones(len(positions.state))
        for part, weights in zip(self.parts, self.weights, strict=True):
            weight[part.own] = weights.at(positions, part.own)
        return weight

    def fill_in_worth(self, worth: Floats, table: Table, positions: Positions) -> None:
        """At each of their leaves, the payoff of all the hands that it stands for."""
        peeked = table.by_state(End, bool, lambda end: end.peeked)
        for part, weights in zip(self.parts, self.weights, strict=True):
            paid = table.payoffs * (peeked == (part.column == UNDONE))
            fill_in_means(worth, part.playouts, table, positions, paid, weights)


def split_parts(unfolding: Unfolding, resplits: Floats) -> Iterator[Part]:
    """Given the positions before any split, add those of each kind of split hand.

    `resplits` has, for each state, the chance of splitting again.
    """
    table, positions = unfolding.table, unfolding.positions
    everyone, alike = np.flatnonzero(table.kinds.take(positions.state) == SPLITTING), defaultdict(list)

    def added(
        splits: NDArray[np.intp], column: int, pair: int, weight: Polynomial, removals: Indices
    ) -> Part:
        first, is_put_back = unfolding.found, bool(removals[0] != positions.removal[splits[0]])
        positions.next[splits, column] = unfolding.add(table.next[positions.state[splits], column], removals)
        # If the card is put back, it is given that one more card is the pair's.
        weight, own = weight * SAME if is_put_back else weight, slice(first, unfolding.found)
        return Part(splits, column, pair, weight, is_put_back, own, played_out(unfolding, first))

    for split, state in zip(everyone.tolist(), positions.state[everyone].tolist(), strict=True):
        label = table.label(state, Splitting)
        alike[label.card, label.most_hands, float(resplits[state])].append(split)
    if len(everyone) and table.next[positions.state[everyone[0]], UNDONE] != NOWHERE:
        # The weight is the same whatever the pair, so any card will do.
        yield added(everyone, UNDONE, 0, ONE, positions.removal[everyone])
    for (card, most_hands, again), numbers in alike.items():
        splits, pair = np.array(numbers), unfolding.deck.values.index(card)
        # With the other hand's card back in the deck, a split hand meets the removals that unsplit ones do.
        removals = np.array(
            [put_back(unfolding.removals, each, pair) for each in positions.removal[splits]], np.uint32
        )
        for column, weight in _weight_by_column(most_hands, again).items():
            if weight.coef.any() and table.next[positions.state[splits[0]], column] != NOWHERE:
                yield added(splits, column, pair, weight, removals)


def split_hands_of(parts: list[Part], positions: Positions, deck: Deck) -> SplitHands:
    taken = int(positions.gone[:, -1].max()) + 2
    return SplitHands(
        parts, [Weights(part.pair, _weights(part.weight, deck, part.pair, taken)) for part in parts]
    )


def scale_of(part: Part, positions: Positions) -> Floats | float:
    """At each of its splits: one over the chance of the card that is put back."""
    left = positions.left(part.splits) + 1
    return left[:, -1] / left[:, part.pair] if part.is_put_back else 1.0


@cache
def _weight_by_column(most_hands: int, again: float) -> dict[int, Polynomial]:
    can_resplit, at_limit = _hands_dealt(most_hands, again, hands=2, waiting=2)
    return {UNPAIRED: can_resplit + at_limit, PAIRED: at_limit, KEPT: can_resplit * (1 - again)}


@cache
def _hands_dealt(most: int, again: float, hands: int, waiting: int) -> tuple[Polynomial, Polynomial]:
    """How many second cards are still to be dealt with room to split again, and how many without."""
    if not waiting or hands == most:
        return 0 * ONE, waiting * ONE
    splits = again * SAME
    after_split = _hands_dealt(most, again, hands + 1, waiting + 1)
    otherwise = _hands_dealt(most, again, hands, waiting - 1)
    can_resplit, at_limit = (
        splits * yes + (1 - splits) * no for yes, no in zip(after_split, otherwise, strict=True)
    )
    return 1 + can_resplit, at_limit


def _weights(weight: Polynomial, deck: Deck, column: int, taken: int) -> Floats:
    """The weight, by how many of the pair's cards are gone and how many cards in all."""
    gone = np.arange(taken) * (not deck.replace)
    same, cards = deck.counts[column] - gone[:, None], deck.size - gone
    weights, all_same = np.zeros((taken, taken)), np.ones((taken, taken))
    for power, coefficient in enumerate(weight.coef.real):
        weights += coefficient * all_same
        drawn = 0 if deck.replace else power
        all_same = all_same * np.maximum(same - drawn, 0) / np.maximum(cards - drawn, 1)
    return weights
