"""Unfolding a table into positions: a state together with the cards that have left the deck.

Positions are linked to their successors only while a choice or a split may still come. From each *leaf* of
those on, the game plays itself out. Most positions lie there, and they are only listed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.exact.removals import UNKNOWN, Removals, find_after
from sim.game.deck import Deck
from sim.jit import compiled
from sim.model.table import DRAW, END, NOWHERE, SPLITTING, Flags, Indices, Numbers, Table, forks_among

_TOO_MANY, _RAN_OUT = -1, -2
# The columns of `Listed.edges`.
SOURCE, COLUMN, EARLIER = range(3)


class TooManyError(Exception):
    """There are more positions than the limit."""


class RanOutError(Exception):
    """Some game needs more cards than the deck has."""


class Positions(NamedTuple):
    """Each leads only to higher-numbered ones, and games start at 0."""

    state: Indices  # [position]
    removal: Indices  # [position]
    next: Indices  # [position, column], or 0 for a card that the deck lacks or a move that isn't allowed
    gone: NDArray[np.int16]  # as in `Removals`
    counts: NDArray[np.int16]  # of the whole deck, likewise

    def left(self, positions: NDArray[np.intp]) -> NDArray[np.int16]:
        return self.counts - self.gone[self.removal[positions]]


class Listed(NamedTuple):
    """Positions by state, and the table's edges between the states that have any."""

    stop: Indices  # a state's positions run from stop[state + 1] to stop[state]
    removal: Indices  # [position]
    last_edge: Indices  # [state]: of those that lead to it, or 0
    edges: Indices  # [edge, SOURCE or COLUMN or the EARLIER edge to the same state]
    starts: Indices  # the positions that it was unfolded from


class Unfolding:
    """One table with one deck. Each start that is added gets positions of its own."""

    def __init__(self, table: Table, deck: Deck, removals: Removals) -> None:
        self.table, self.deck, self.removals = table, deck, removals
        self.counts = np.array([*deck.counts, deck.size], np.int16)
        self._reserved = table.by_state(lambda label: label.reserved, np.int8)
        self._is_end = table.kinds == END
        self.is_leaf = self._is_end.copy()  # [state]
        self.is_leaf[: forks_among(table.kinds).min(initial=len(table))] = True
        self._is_listed = ~self._is_end  # in a playout, where only a fault needs to be found
        self._is_listed[list(table.faults)] = True

        width = table.next.shape[1]
        # Where cards go back, each start needs a position for each state at most.
        starts = 1 + 4 * np.count_nonzero(table.kinds == SPLITTING)
        room = len(table) * starts + 1 if deck.replace else limits.POSITIONS * 10 // max(10, width)
        room = room if not self.is_leaf[-1] else 2
        self._state, self._removal = np.empty(room, np.uint32), np.empty(room, np.uint32)
        self._next, self.found = np.zeros((room, width), np.uint32), 0

    @property
    def positions(self) -> Positions:
        found = slice(self.found)
        return Positions(
            self._state[found], self._removal[found], self._next[found], self.removals.gone, self.counts
        )

    def add(self, states: NDArray[np.integer], removals: NDArray[np.integer]) -> Indices:
        """Link the positions from these starts to the leaves and splits, and give the starts' numbers."""
        is_open = ~self.is_leaf & (self.table.kinds != SPLITTING)
        listed = self._unfold(
            states, removals, is_open, np.ones_like(is_open), self._removal, self._next, self.found
        )
        each_state = np.arange(len(self.table), dtype=np.uint32)[::-1]
        self._state[self.found : listed.stop[0]] = np.repeat(each_state, np.diff(listed.stop[::-1]))
        self.found = int(listed.stop[0])
        return listed.starts

    def leaves(self, first: int = 0) -> NDArray[np.intp]:
        return first + np.flatnonzero(self.is_leaf[self._state[first : self.found]])

    def listed_from(self, leaves: NDArray[np.intp]) -> Listed:
        room = np.empty(len(self.table) + 1 if self.deck.replace else limits.PLAYOUT_POSITIONS, np.uint32)
        starts = self._state[leaves], self._removal[leaves]
        listed = self._unfold(*starts, ~self._is_end, self._is_listed, room, self._next[:0], 0)
        return listed._replace(removal=room[: listed.stop[0]])

    def _unfold(
        self,
        states: NDArray[np.integer],
        removals: NDArray[np.integer],
        is_open: Flags,
        is_listed: Flags,
        removal: Indices,
        links: Indices,
        found: int,
    ) -> Listed:
        table, order = self.table, np.argsort(-states.astype(np.intp), kind="stable")
        listed = Listed(
            np.full(len(table) + 1, found, np.uint32),
            removal,
            np.zeros(len(table), np.uint32),
            np.empty((table.next.shape[1] * np.count_nonzero(is_open) + 1, 3), np.uint32),
            np.empty(len(states), np.uint32),
        )
        # Cards no longer matter at the end of a game, except where a split hand's weight is read from them.
        drops_cards = self._is_end & (not table.has_splits)
        about_states = table.kinds, table.next, self._reserved, is_open, is_listed, drops_cards
        starts = states.astype(np.uint32), removals.astype(np.uint32), order
        self.removals.marks[: self.removals.size[0]] = 0
        trail = np.empty(self.deck.size + 1, np.uint32)
        outcome = _unfold(
            *about_states, self.counts, self.deck.replace, *starts, self.removals, trail, listed, links
        )
        if outcome < 0:
            raise TooManyError if outcome == _TOO_MANY else RanOutError
        return listed


@compiled
def _unfold(
    kinds: NDArray[np.int8],
    successors: Numbers,
    reserved: NDArray[np.int8],
    is_open: Flags,  # [state]: whether to go on from it
    is_listed: Flags,  # [state]: whether to go on to it
    drops_cards: Flags,
    counts: NDArray[np.int16],
    replace: bool,
    start_states: Indices,
    start_removals: Indices,
    start_order: NDArray[np.intp],  # highest state first
    removals: Removals,
    trail: Indices,
    listed: Listed,
    links: Indices,  # with no rows if they aren't wanted
) -> int:
    """Find each state's positions from those of the states that lead to it."""
    stop, removal, last_edge, edges, starts = listed
    gone, after, one = removals.gone, removals.after, np.uint32(1)
    latest = removals.marks  # one more than each removal's newest position
    found, edge_count, started = stop[-1], 1, 0
    for here in range(len(kinds) - 1, -1, -1):
        first = found
        while started < len(starts) and start_states[start_order[started]] == here:
            cards = start_removals[start_order[started]]
            if found == len(removal):
                return _TOO_MANY
            if latest[cards] <= first:
                removal[found], found = cards, np.uint32(found + one)
                latest[cards] = found
            starts[start_order[started]], started = latest[cards] - one, started + 1
        edge = last_edge[here]
        while edge:
            source, column, edge = edges[edge, SOURCE], edges[edge, COLUMN], edges[edge, EARLIER]
            takes_card, keeps_cards = kinds[source] == DRAW and not replace, not drops_cards[here]
            if found + stop[source] - stop[source + one] > len(removal):
                return _TOO_MANY
            for position in range(stop[source + one], stop[source]):
                cards = removal[position]
                if takes_card and gone[cards, column] == counts[column]:
                    continue
                if takes_card and keeps_cards:
                    if after[cards, column] == UNKNOWN:
                        if removals.size[0] + len(trail) > len(after):
                            return _TOO_MANY
                        find_after(removals, cards, column, trail)
                    cards = after[cards, column]
                cards = np.uint32(cards * keeps_cards)
                # With no branch, since it can't be foreseen whether the position is new.
                is_new = latest[cards] <= first
                removal[found], found = cards, np.uint32(found + is_new)
                latest[cards] = number = max(latest[cards], np.uint32(found * is_new))
                if len(links):
                    links[position, column] = number - one
        stop[here] = found
        if found == first or not is_open[here]:
            continue
        for way in range(successors.shape[1]):
            target = successors[here, way]
            if target != NOWHERE and is_listed[target]:
                edges[edge_count, SOURCE], edges[edge_count, COLUMN] = here, way
                edges[edge_count, EARLIER], last_edge[target] = last_edge[target], edge_count
                edge_count += 1
        for position in range(first, found if kinds[here] == DRAW and not replace else first):
            if counts[-1] - gone[removal[position], -1] <= reserved[here]:
                return _RAN_OUT
    return 0
