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

from sim.exact.positions import Positions
from sim.exact.solver import Kinds, Solution, SplitHands, forks_among
from sim.game.deck import Deck
from sim.game.moves import Move
from sim.jit import compiled
from sim.model.table import (
    DRAW,
    END,
    HEADS,
    KEPT,
    NOWHERE,
    PAIRED,
    SPLITTING,
    TAILS,
    UNDONE,
    UNPAIRED,
    Flags,
    Floats,
    Indices,
    Table,
)

# Weights are polynomials in which this stands for "one more card is the pair's".
SAME = Polynomial([0.0, 1.0])
ONE = SAME**0
_REACHED, _COPIED = 1, 2


class _Part(NamedTuple):
    """Hands that are weighted alike."""

    splits: NDArray[np.intp]  # the positions at which they start, or none for the game before any split
    column: int  # of those positions
    card: int
    weight: Polynomial
    scale: Floats  # for each of the splits


def solve_splits(table: Table, positions: Positions, deck: Deck, resplits: Floats | None = None) -> Solution:
    """The player's turn alone, with a copy for each kind of split hand, and the dealer's turn as its worth.

    `resplits` overrides, for each state, the table's chance of splitting again.
    """
    state, decks, successors, left = positions
    kinds, in_turn = table.kinds[state], table.in_players_turn[state]
    payoffs = np.array([table.payoffs * ~table.peeked, table.payoffs * table.peeked])
    taken = deck.size - int(left[: decks.max() + 1, -1].min()) + 2
    marks, number, worth = np.empty(len(state), np.uint8), np.zeros_like(state), np.zeros(len(state))
    ends = (table.kinds[table.next] == END) | (table.next == NOWHERE)
    unsplit = _Part(np.zeros(0, np.intp), UNPAIRED, 0, ONE, np.zeros(0))
    copies, links, size = [], [], 0
    for part in unsplit, *_parts(table, positions, deck, table.chances if resplits is None else resplits):
        starts = successors[part.splits, part.column] if part.card else np.zeros(1, np.uint32)
        column = deck.values.index(part.card) if part.card else 0
        weights = _weights(part.weight, deck, column, taken)
        paid = payoffs[int(part.column == UNDONE)] if part.card else table.payoffs
        _weigh(
            kinds,
            in_turn,
            table.chances,
            paid,
            ends,
            paid[table.next],
            *positions,
            starts,
            column,
            weights,
            marks,
            worth,
        )
        at = np.flatnonzero(marks >= _COPIED)
        number[at] = size + np.arange(len(at))
        size += len(at)
        gone = left[0, [column, -1]] - left[decks[at]][:, [column, -1]]
        hands = np.full(len(at), part.card, np.int32), np.full(len(at), part.column != UNPAIRED)
        ahead = number[successors[at]] * (in_turn[at] & (kinds[at] != SPLITTING))[:, None]
        copies.append((at, ahead, worth[at] * ~in_turn[at], *hands, weights[gone[:, 0], gone[:, 1]]))
        links.append((np.searchsorted(copies[0][0], part.splits), part, number[starts]))

    at, ahead, worths, *split_hands = map(np.concatenate, zip(*copies, strict=True))
    copied_kinds = np.where(in_turn[at], kinds[at], END).astype(np.int8)
    forks = forks_among(copied_kinds)
    policy = np.zeros((len(forks), len(Move)))
    for splits, part, starts in links[1:]:
        ahead[splits, part.column], policy[np.searchsorted(forks, splits), part.column] = starts, part.scale
    copied = Positions(state[at], decks[at], ahead, left)
    solution = Solution(table, copied, copied_kinds, worths, policy, SplitHands(*split_hands))
    return solution.played_best() if table.has_choices else solution


def _parts(table: Table, positions: Positions, deck: Deck, resplits: Floats) -> Iterator[_Part]:
    state, decks, successors, left = positions
    alike = defaultdict(list)
    for split in np.flatnonzero(table.kinds[state] == SPLITTING).tolist():
        label, put_back = table.labels[state[split]], decks[successors[split, UNPAIRED]] != decks[split]
        alike[label.card, label.most_hands, float(resplits[state[split]]), put_back].append(split)
    everyone = np.array([split for numbers in alike.values() for split in numbers], np.intp)
    if len(everyone) and successors[everyone[0], UNDONE]:  # whatever the pair, so any card will do
        yield _Part(everyone, UNDONE, deck.values[0], ONE, np.ones(len(everyone)))
    for (card, most_hands, again, put_back), numbers in alike.items():
        splits = np.array(numbers)
        roomy, full = _hands_dealt(most_hands, again, hands=2, waiting=2)
        weights = {UNPAIRED: roomy + full, PAIRED: full, KEPT: roomy * (1 - again)}
        for column, weight in weights.items():
            scale = np.ones(len(splits))
            if not (weight.coef.any() and successors[splits[0], column]):
                continue
            if put_back:  # so it is given that one more card is the pair's
                cards = left[decks[successors[splits, column]]]
                weight, scale = weight * SAME, cards[:, -1] / cards[:, deck.values.index(card)]
            yield _Part(splits, column, card, weight, scale)


@cache
def _hands_dealt(most: int, again: float, hands: int, waiting: int) -> tuple[Polynomial, Polynomial]:
    """How many second cards are still to be dealt with room to split again, and how many without."""
    if not waiting or hands == most:
        return 0 * ONE, waiting * ONE
    splits = again * SAME
    after_split = _hands_dealt(most, again, hands + 1, waiting + 1)
    otherwise = _hands_dealt(most, again, hands, waiting - 1)
    roomy, full = (splits * yes + (1 - splits) * no for yes, no in zip(after_split, otherwise, strict=True))
    return 1 + roomy, full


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


@compiled
def _weigh(
    kinds: Kinds,
    in_turn: Flags,
    heads: Floats,
    payoffs: Floats,  # [state]
    ends: Flags,  # [state, column]: whether it leads to an END
    last_payoffs: Floats,  # [state, column]: and then its payoff
    state: Indices,
    deck: Indices,
    successors: Indices,
    left: NDArray[np.int16],
    starts: Indices,
    pair: int,
    weights: Floats,
    marks: NDArray[np.uint8],
    worth: Floats,
) -> None:
    """Mark what the starts lead to, and find the weighted payoff of whatever is past the player's turn."""
    columns, ahead, found = left.shape[1] - 1, np.empty(len(state), np.uint32), 0
    marks[:] = 0
    marks[starts] = _COPIED
    for position in range(starts.min(), len(state)):
        if marks[position] and kinds[position] != SPLITTING:
            mark = _COPIED if in_turn[position] else _REACHED
            for column in range(successors.shape[1]):
                if mark == _COPIED or not ends[state[position], column]:
                    marks[successors[position, column]] |= mark
            ahead[found], found = position, found + (mark == _REACHED and position > 0)
    marks[0] = _COPIED * (starts[0] == 0)
    for position in ahead[:found][::-1]:
        here, cards, total = state[position], deck[position], 0.0
        same, gone = left[0, pair] - left[cards, pair], left[0, columns] - left[cards, columns]
        if kinds[position] == END:
            total = payoffs[here] * weights[same, gone]
        elif kinds[position] == DRAW:
            for column in range(columns):
                if ends[here, column]:
                    value = last_payoffs[here, column] * weights[same + (column == pair), gone + 1]
                else:
                    value = worth[successors[position, column]]
                total += left[cards, column] * value
            total /= left[cards, columns]
        else:
            for side in TAILS, HEADS:
                ended = last_payoffs[here, side] * weights[same, gone]
                value = ended if ends[here, side] else worth[successors[position, side]]
                total += (heads[here] if side == HEADS else 1 - heads[here]) * value
        worth[position] = total
