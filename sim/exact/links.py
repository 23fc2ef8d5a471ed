"""A game's positions and the links between them: all of a solution that doesn't go by the deck's counts.

Finding them takes most of a solve, so they are kept. Those of a full shoe serve for whatever is left of it,
since fewer cards can't deal any new game.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.exact.playouts import Playouts, played_out
from sim.exact.positions import Positions, Unfolding
from sim.exact.removals import borrowed
from sim.exact.splits import Part, split_parts
from sim.exact.unfolding import counts_of
from sim.game.deck import Deck
from sim.model.labels import END
from sim.model.table import Floats, Table

Kinds = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Links:
    deck: Deck  # that they were found with
    positions: Positions
    kinds: Kinds  # [position], with END for every leaf
    playouts: Playouts  # from the leaves before any split
    split_parts: list[Part]
    most_owed: int  # cards that a draw must leave in the deck

    @property
    def size_in_bytes(self) -> int:
        layers = (each.layers for each in self._all_playouts)
        return sum(array.nbytes for arrays in (self.positions, *layers) for array in arrays)

    def serve(self, deck: Deck) -> bool:
        """Whether the deck can deal only games that are linked, has each pair to split, and can't run out."""
        if deck == self.deck:
            return True
        counts, own, most = counts_of(deck), self.positions.counts, self._most_gone
        splits = (self.positions.gone[self.positions.removal[part.splits]] for part in self.split_parts)
        # More of a card makes no new game if no game ever needed all that there were.
        return (
            deck.replace == self.deck.replace
            and bool(((counts <= own) | (most < own))[:-1].all())
            and all((gone <= counts).all() for gone in splits)
            and deck.size > most[-1] + self.most_owed
        )

    def kinds_with(self, deck: Deck) -> Kinds:
        """A position that needs more of a card than this deck has is a leaf, which no game comes to."""
        if deck == self.deck:
            return self.kinds
        is_impossible = np.zeros(len(self.positions.gone), bool)
        for column in np.flatnonzero(self._most_gone[:-1] > deck.counts):
            is_impossible |= self.positions.gone[:, column] > deck.counts[column]
        return np.where(is_impossible.take(self.positions.removal), np.int8(END), self.kinds)

    @property
    def _all_playouts(self) -> list[Playouts]:
        return [self.playouts, *(part.playouts for part in self.split_parts)]

    @cached_property
    def _most_gone(self) -> NDArray[np.int16]:
        """Of each card value and of all together, in any position."""
        is_used = np.zeros(len(self.positions.gone), bool)
        for removals in self.positions.removal, *(each.layers.removal for each in self._all_playouts):
            is_used[removals] = True
        return np.asarray(self.positions.gone[is_used].max(axis=0))


def links_of(table: Table, deck: Deck, resplits: Floats | None = None) -> Links:
    """`resplits` overrides, for each state, the table's chance of splitting again."""
    with borrowed(len(deck.values), deck.replace) as removals:
        unfolding = Unfolding(table, deck, removals)
        playouts = played_out(unfolding)
        again = table.chances if resplits is None else resplits
        parts = list(split_parts(unfolding, again)) if table.has_splits else []
        positions = unfolding.finished()
    kinds = np.where(unfolding.is_leaf, np.int8(END), table.kinds).take(positions.state)
    return Links(deck, positions, kinds, playouts, parts, int(unfolding.graph.owed.max()))
