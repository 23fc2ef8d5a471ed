"""Unfolding a table into positions: a state together with the cards left in the deck."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.jit import compiled, inlined
from sim.model.table import DRAW, END, Indices, Table

TOO_MANY, RAN_OUT = -1, -2
_UNKNOWN = 0


class Positions(NamedTuple):
    """Every position that can arise. Each leads only to higher-numbered ones, and games start at 0."""

    state: Indices  # [position]
    deck: Indices  # [position]
    next: Indices  # [position, column], or 0 for a card that the deck lacks
    left: NDArray[np.int16]  # [deck, column]: how many of each card value; the last column is their sum

    def ends(self, table: Table) -> NDArray[np.intp]:
        """The positions at which a game stops: one for each final state that it can reach."""
        lasts = np.flatnonzero(np.append(self.state[:-1] != self.state[1:], True))  # of each state
        return np.extract(table.kinds[self.state[lasts]] == END, lasts)


def unfold(table: Table) -> Positions | int:
    """The table's positions, or else TOO_MANY or RAN_OUT."""
    states, width = table.next.shape
    values = len(table.counts)
    columns_used = np.where(table.kinds == DRAW, values, np.where(table.kinds == END, 0, 2))
    edges = np.flatnonzero(np.arange(width) < columns_used[:, None])
    edges = edges[np.argsort(table.next.ravel()[edges], kind="stable")]
    first_edge = np.searchsorted(table.next.ravel()[edges], np.arange(states + 1))
    sources, columns = np.array(divmod(edges, width), np.uint32)
    ways_in = sources, columns, first_edge
    reserved = np.array([label.reserved for label in table.labels])

    # Only the pages that get used take any memory.
    room = states if table.replace else limits.POSITIONS * 10 // max(10, width)
    state, deck, latest = np.zeros((3, room), np.uint32)  # `latest` is each deck's newest position
    successors, after = np.zeros((room, width), np.uint32), np.zeros((room, values), np.uint32)
    trie = np.empty((room, 2), np.uint32)
    trie[0] = 0
    left = np.empty((room, values + 1), np.int16)
    left[0] = *table.counts, sum(table.counts)
    found = _unfold(
        table.kinds, reserved, table.replace, *ways_in, state, deck, successors, left, after, trie, latest
    )
    return found if found < 0 else Positions(state[:found], deck[:found], successors[:found], left)


# A deck is known by the cards taken from it, in rising order, which make a path in a trie.
_PARENT, _LAST_CARD = range(2)


@compiled
def _unfold(
    kinds: NDArray[np.int8],
    reserved: NDArray[np.intp],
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
            takes_card, ends = kinds[source] == DRAW and not replace, kinds[here] == END
            for position in range(stop[source + 1], stop[source]):
                cards = deck[position]
                if takes_card and left[cards, column] == 0:
                    continue
                if ends:
                    cards = np.uint32(0)  # the deck no longer matters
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
