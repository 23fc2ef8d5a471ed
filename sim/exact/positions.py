"""Unfolding a table into positions: a state together with the cards left in the deck."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.game.deck import Deck
from sim.jit import compiled, inlined
from sim.model.table import DRAW, END, NOWHERE, SPLITTING, UNDONE, Flags, Indices, Table

TOO_MANY, RAN_OUT = -1, -2
_UNKNOWN = 0


class Positions(NamedTuple):
    """Every position that can arise. Each leads only to higher-numbered ones, and games start at 0."""

    state: Indices  # [position]
    deck: Indices  # [position]
    next: Indices  # [position, column], or 0 for a card that the deck lacks or a move that isn't allowed
    left: NDArray[np.int16]  # [deck, column]: how many of each card value; the last column is their sum


def unfold(table: Table, cards: Deck) -> Positions | int:
    """The table's positions, or else TOO_MANY or RAN_OUT."""
    states, width = table.next.shape
    values = len(cards.values)
    edges = np.flatnonzero(table.next != NOWHERE)
    edges = edges[np.argsort(table.next.ravel()[edges], kind="stable")]
    first_edge = np.searchsorted(table.next.ravel()[edges], np.arange(states + 1))
    sources, columns = np.array(divmod(edges, width), np.uint32)
    ways_in = sources, columns, first_edge
    reserved = np.array([label.reserved for label in table.labels])
    split_column = np.zeros(states, np.intp)
    for splitting in np.flatnonzero(table.kinds == SPLITTING):
        split_column[splitting] = cards.values.index(table.labels[splitting].card)
    # The deck is dropped at the end of a game, except where the weight of a split hand is read from it.
    keeps_deck = table.in_players_turn if table.has_splits else np.zeros(states, bool)
    about_states = table.kinds, reserved, split_column, keeps_deck

    # Only the pages that get used take any memory.
    room = states if cards.replace else limits.POSITIONS * 10 // max(10, width)
    state, deck, latest = np.zeros((3, room), np.uint32)  # `latest` is each deck's newest position
    successors, after = np.zeros((room, width), np.uint32), np.zeros((room, values), np.uint32)
    trie = np.empty((room, 2), np.uint32)
    trie[0] = 0
    left = np.empty((room, values + 1), np.int16)
    left[0] = *cards.counts, cards.size
    found = _unfold(
        *about_states, cards.replace, *ways_in, state, deck, successors, left, after, trie, latest
    )
    return found if found < 0 else Positions(state[:found], deck[:found], successors[:found], left)


# A deck is known by the cards taken from it, in rising order, which make a path in a trie.
_PARENT, _LAST_CARD = range(2)


@compiled
def _unfold(
    kinds: NDArray[np.int8],
    reserved: NDArray[np.intp],
    split_column: NDArray[np.intp],
    keeps_deck: Flags,
    replace: bool,
    sources: Indices,
    columns: Indices,
    first_edge: NDArray[np.intp],
    state: Indices,
    deck: Indices,
    successors: Indices,
    left: NDArray[np.int16],
    after: Indices,
    trie: Indices,
    latest: Indices,
) -> int:
    """Fill in each state's positions from those of the states that lead to it, and count them all."""
    start, room = len(kinds) - 1, len(state)
    stop = np.empty(len(kinds) + 1, np.uint32)  # a state's positions run from stop[state + 1] to stop[state]
    trail = np.empty(left[0, -1] + 1, np.uint32)
    stop[start + 1], state[0], deck[0] = 0, start, 0
    found, decks = 1, 1
    for here in range(start, -1, -1):
        first = stop[here + 1]
        for edge in range(first_edge[here], first_edge[here + 1]):
            source, column = sources[edge], columns[edge]
            takes_card = kinds[source] == DRAW and not replace
            # With the other hand's card back in the deck, a split hand shares the positions of unsplit ones.
            puts_back = kinds[source] == SPLITTING and column != UNDONE
            ends = kinds[here] == END and not keeps_deck[source]
            for position in range(stop[source + 1], stop[source]):
                cards = deck[position]
                if takes_card and left[cards, column] == 0:
                    continue
                if ends:
                    cards = np.uint32(0)
                elif puts_back:
                    cards = _put_back(cards, split_column[source], left, after)
                elif takes_card:
                    if after[cards, column] == _UNKNOWN:
                        if decks + len(trail) > room:
                            return TOO_MANY
                        decks = _remove(cards, column, decks, left, after, trie, trail)
                    cards = after[cards, column]
                if latest[cards] < first:
                    if found == room:
                        return TOO_MANY
                    latest[cards], state[found], deck[found] = found, here, cards
                    found += 1
                successors[position, column] = latest[cards]
        stop[here] = found
        if kinds[here] == DRAW and not replace:
            for position in range(first, stop[here]):
                if left[deck[position], -1] <= reserved[here]:
                    return RAN_OUT
    return found


@inlined
def _put_back(cards: int, column: int, left: NDArray[np.int16], after: Indices) -> np.uint32:
    """The deck as it was before this card was last drawn, if it has been."""
    before = np.uint32(0)
    for value in range(after.shape[1]):
        for _ in range(left[0, value] - left[cards, value] - (value == column)):
            before = after[before, value]
    return before


@inlined
def _remove(
    cards: int,
    column: int,
    decks: int,
    left: NDArray[np.int16],
    after: Indices,
    trie: Indices,
    trail: Indices,
) -> int:
    """Find or make the deck `after[cards, column]`, and return the number of decks.

    To keep the path in order, put back the higher cards, take this one, and take the higher ones again.
    """
    depth, taken = 0, column
    while trie[cards, _LAST_CARD] > column and after[cards, column] == _UNKNOWN:
        trail[depth], cards, depth = cards, trie[cards, _PARENT], depth + 1
    while True:
        if after[cards, taken] == _UNKNOWN:
            after[cards, taken], trie[decks, _PARENT], trie[decks, _LAST_CARD] = decks, cards, taken
            for value in range(left.shape[1]):
                left[decks, value] = left[cards, value] - (value == taken or value == left.shape[1] - 1)
            decks += 1
        cards = after[cards, taken]
        if taken != column:
            after[trail[depth], column] = cards
        if depth == 0:
            return decks
        depth -= 1
        taken = trie[trail[depth], _LAST_CARD]
