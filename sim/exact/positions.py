"""The positions of a game while a choice or a split may still come.

A position is a state together with the cards drawn so far. One with no choice left is a *leaf*: from there
the game plays itself out. Far more positions lie beyond the leaves, and `layers` holds those more cheaply.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.exact.removals import Removals
from sim.exact.unfolding import Integers, buffer_for, counts_of, cut_to, graph_of, unfold
from sim.game.deck import Deck
from sim.model.labels import END, SPLITTING
from sim.model.table import Indices, Table, choices_among


class Positions(NamedTuple):
    """Each leads only to higher-numbered ones, and games start at 0."""

    state: Indices  # [position]
    removal: Indices  # [position]
    next: Indices  # as in `PositionBuffer`
    gone: NDArray[np.int16]  # as in `Removals`
    counts: NDArray[np.int16]  # of the whole deck, likewise

    def left(self, positions: NDArray[np.intp]) -> NDArray[np.int16]:
        """The deck at each of these positions."""
        return self.counts - self.gone[self.removal[positions]]


class Unfolding:
    """One table with one deck, from the start of a game up to any split. Split hands may then be added."""

    def __init__(self, table: Table, deck: Deck, removals: Removals) -> None:
        self.table, self.deck, self.removals, self.graph = table, deck, removals, graph_of(table)
        self.is_leaf = table.kinds == END  # [state]
        self.is_leaf[: choices_among(table.kinds).min(initial=len(table))] |= not table.returns.size
        # Cards no longer matter at the end of a game, except where a split hand's weight is read from them.
        self._until_leaves = self.graph._replace(
            is_followed=~self.is_leaf & (table.kinds != SPLITTING),
            keeps_cards=self.graph.keeps_cards | table.has_splits,
        )
        # Where cards go back, each addition has a position for each state at most.
        most = (
            (len(table) + 1) * (1 + 4 * int(np.count_nonzero(table.kinds == SPLITTING)))
            if deck.replace
            else None
        )
        self._buffer, self.found = buffer_for(self.graph, 1 if self.is_leaf[-1] else most), 0
        starts = np.append(len(table) - 1, table.returns[1])
        self.add(starts, np.zeros_like(starts))

    @property
    def positions(self) -> Positions:
        state, removal, successors = (each[: self.found] for each in self._buffer)
        return Positions(state, removal, successors, self.removals.gone, counts_of(self.deck))

    def finished(self) -> Positions:
        """The positions, to keep. No more may be added."""
        gone = self.removals.gone[: self.removals.size[0]].copy()
        state, removal, successors = (cut_to(each, self.found, *each.shape[1:]) for each in self._buffer)
        return Positions(state, removal, successors, gone, counts_of(self.deck))

    def add(self, states: Integers, removals: Integers) -> Indices:
        """Give these starts positions of their own, from each to the leaves."""
        starts, stop, _ = unfold(
            self._until_leaves, self.deck, self.removals, (states, removals), self._buffer, self.found
        )
        self.found = int(stop[0])
        return starts
