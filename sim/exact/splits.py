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

from sim.exact.playouts import Weights, played_out
from sim.exact.positions import Unfolding
from sim.exact.removals import put_back
from sim.exact.solver import Solution, SplitHands
from sim.game.deck import Deck
from sim.game.moves import Move
from sim.model.labels import KEPT, PAIRED, SPLITTING, UNDONE, UNPAIRED, End, Splitting
from sim.model.table import NOWHERE, Floats, Indices, choices_among

# Weights are polynomials in which this stands for "one more card is the pair's".
SAME = Polynomial([0.0, 1.0])
ONE = SAME**0


class _Part(NamedTuple):
    """The split hands of one pair card and one column of `Splitting`, which all have the same weight."""

    splits: NDArray[np.intp]  # the positions at which they start
    column: int  # of those positions
    card: int
    weight: Polynomial
    removals: Indices  # for each of the splits
    scale: Floats  # likewise


def solve_splits(unfolding: Unfolding, resplits: Floats | None = None) -> Solution:
    """Given the positions before any split, add those of each kind of split hand.

    `resplits` overrides, for each state, the table's chance of splitting again.
    """
    table, unsplit = unfolding.table, unfolding.found
    playouts, worth = played_out(unfolding), np.zeros(unsplit)
    worth[playouts.leaves] = playouts.worth
    hands = [SplitHands(np.zeros(unsplit, np.int32), np.zeros(unsplit, bool), np.ones(unsplit), worth)]
    parts = list(_parts(unfolding, table.chances if resplits is None else resplits))
    hands += [_added(unfolding, part) for part in parts]

    kinds = unfolding.kinds
    choices = choices_among(kinds)
    policy = np.zeros((len(choices), len(Move)))
    for part in parts:
        policy[np.searchsorted(choices, part.splits), part.column] = part.scale
    beyond = SplitHands(*map(np.concatenate, zip(*hands, strict=True)))
    return Solution(table, unfolding.positions.copy(), kinds, policy, beyond)


def _added(unfolding: Unfolding, part: _Part) -> SplitHands:
    table, first, pair = unfolding.table, unfolding.found, unfolding.deck.values.index(part.card)
    states = table.next[unfolding.positions.state[part.splits], part.column]
    unfolding.positions.next[part.splits, part.column] = unfolding.add(states, part.removals)
    playouts, (gone, _, _, size, _) = played_out(unfolding, first), unfolding.removals
    weights = _weights(part.weight, unfolding.deck, pair, int(gone[: size[0], -1].max()) + 2)
    removals = unfolding.positions.removal[first:]
    worth = np.zeros(len(removals))
    paid = table.payoffs * (table.by_state(End, bool, lambda end: end.peeked) == (part.column == UNDONE))
    worth[playouts.leaves - first] = playouts.means(paid, Weights(pair, weights))
    return SplitHands(
        np.full(len(removals), part.card, np.int32),
        np.full(len(removals), part.column != UNPAIRED),
        weights[gone[:, pair][removals], gone[:, -1][removals]],
        worth,
    )


def _parts(unfolding: Unfolding, resplits: Floats) -> Iterator[_Part]:
    table, deck, positions = unfolding.table, unfolding.deck, unfolding.positions
    everyone, alike = np.flatnonzero(table.kinds[positions.state] == SPLITTING), defaultdict(list)
    for split, state in zip(everyone.tolist(), positions.state[everyone].tolist(), strict=True):
        label = table.label(state, Splitting)
        alike[label.card, label.most_hands, float(resplits[state])].append(split)
    if len(everyone) and table.next[positions.state[everyone[0]], UNDONE] != NOWHERE:
        # The weight is the same whatever the pair, so any card will do.
        yield _Part(
            everyone, UNDONE, deck.values[0], ONE, positions.removal[everyone], np.ones(len(everyone))
        )
    for (card, most_hands, again), numbers in alike.items():
        splits, pair = np.array(numbers), deck.values.index(card)
        # With the other hand's card back in the deck, a split hand meets the removals that unsplit ones do.
        removals = np.array(
            [put_back(unfolding.removals, each, pair) for each in positions.removal[splits]], np.uint32
        )
        given, scale = ONE, np.ones(len(splits))
        if removals[0] != positions.removal[splits[0]]:  # so it is given that one more card is the pair's
            left = positions.counts - positions.gone[removals]
            given, scale = SAME, left[:, -1] / left[:, pair]
        can_resplit, at_limit = _hands_dealt(most_hands, again, hands=2, waiting=2)
        for column, weight in {
            UNPAIRED: can_resplit + at_limit,
            PAIRED: at_limit,
            KEPT: can_resplit * (1 - again),
        }.items():
            if weight.coef.any() and table.next[positions.state[splits[0]], column] != NOWHERE:
                yield _Part(splits, column, card, weight * given, removals, scale)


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
