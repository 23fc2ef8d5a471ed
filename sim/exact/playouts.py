"""Games that play themselves out: what each leaf is worth, and how often each ending comes.

Their positions have no links. A state's figures are spread out by removal, where its neighbours find them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.exact.positions import COLUMN, EARLIER, SOURCE, Listed, Unfolding
from sim.exact.removals import Removals
from sim.jit import compiled, inlined
from sim.model.table import DRAW, END, HEADS, NOWHERE, Floats, Indices, Numbers, Table

Counts = NDArray[np.int16]

_ONE = np.uint32(1)


class _Game(NamedTuple):
    kinds: NDArray[np.int8]
    successors: Numbers
    heads: Floats
    listed: Listed
    counts: Counts
    gone: Counts
    after: Indices  # for a card that the deck lacks, it may be any removal that another solve has found
    by_removal: Floats  # room
    row: Floats  # likewise


@dataclass(frozen=True, eq=False)
class Playouts:
    table: Table
    removals: Removals
    counts: Counts
    leaves: NDArray[np.intp]  # the positions that they start from
    listed: Listed

    @cached_property
    def worth(self) -> Floats:
        """The player's mean payoff from each leaf."""
        return self.means(self.table.payoffs)

    def means(self, amounts: NDArray[np.generic], column: int = 0, weights: Floats | None = None) -> Floats:
        """From each leaf, of an amount that goes with each END.

        It may have weights, by how many cards of one column are gone by then, and how many in all.
        """
        values = np.zeros(len(self.listed.removal))
        weights = np.zeros((0, 0)) if weights is None else weights
        _back_up(self._game(), amounts.astype(float), column, weights, values)
        return np.asarray(values[self.listed.starts])

    def endings(self, chances: Floats) -> Floats:
        """The chance of each END, given that of each leaf. Other states have none."""
        reach, ended = np.zeros(len(self.listed.removal)), np.zeros(len(self.table))
        reach[self.listed.starts] = chances
        _push_forward(self._game(), reach, ended)
        return ended * (self.table.kinds == END)

    def _game(self) -> _Game:
        table, (gone, after, _, size, _) = self.table, self.removals
        room = np.zeros(size[0]), np.zeros(table.next.shape[1])
        return _Game(table.kinds, table.next, table.chances, self.listed, self.counts, gone, after, *room)


def played_out(unfolding: Unfolding, first: int = 0) -> Playouts:
    """From the leaves among its positions, from the first on. A fault that they can come to is raised."""
    table = unfolding.table
    leaves = unfolding.leaves(first)
    listed = unfolding.listed_from(leaves)
    for state, fault in reversed(table.faults.items()):
        if listed.stop[state] > listed.stop[state + 1]:
            raise fault
    return Playouts(table, unfolding.removals, unfolding.counts, leaves, listed)


@compiled
def _back_up(game: _Game, amounts: Floats, pair: int, weights: Floats, value: Floats) -> None:
    """Until its state's turn, a draw's value is a sum over the cards left."""
    kinds, successors, heads, listed, counts, gone, after, by_removal, paid = game
    stop, removal, last_edge, edges, _ = listed
    columns, step, last = np.uint32(len(counts) - 1), int(len(after) > 1), np.uint32(len(by_removal) - 1)
    for here in range(len(kinds)):
        if stop[here + 1] == stop[here]:
            continue
        # What the columns that end the game pay: from a whole deck, and less for each card that is gone.
        is_draw, lowest = kinds[here] == DRAW, columns
        whole = amounts[here] if kinds[here] == END else 0.0
        for way in range(columns if is_draw else HEADS + 1):
            target = successors[here, way]
            paid[way] = amounts[target] if target != NOWHERE and kinds[target] == END else 0.0
            whole += paid[way] * (counts[way] if is_draw else _side(heads[here], way))
            lowest = min(lowest, np.uint32(way)) if is_draw and paid[way] else lowest
        for position in range(stop[here + 1], stop[here]):
            cards, ended = removal[position], whole
            for each in range(lowest, columns):
                ended -= paid[each] * gone[cards, each]
            if len(weights):
                same, all_gone = gone[cards, pair], gone[cards, columns] + is_draw * step
                more = (weights[same + step, all_gone] - weights[same, all_gone]) * is_draw
                ended = ended * weights[same, all_gone] + more * paid[pair] * (counts[pair] - same)
            total = (value[position] + ended) / (counts[columns] - gone[cards, columns] if is_draw else 1)
            value[position] = by_removal[cards] = total
        edge = last_edge[here] if kinds[here] != END else np.uint32(0)
        while edge:
            source, column, edge = edges[edge, SOURCE], edges[edge, COLUMN], edges[edge, EARLIER]
            if kinds[source] == DRAW:
                held = counts[column]
                for position in range(stop[source + _ONE], stop[source]):
                    cards = removal[position]
                    value[position] += (held - gone[cards, column]) * by_removal[
                        min(after[cards, column], last)
                    ]
            else:
                for position in range(stop[source + _ONE], stop[source]):
                    value[position] += _side(heads[source], column) * by_removal[removal[position]]


@compiled
def _push_forward(game: _Game, reach: Floats, through: Floats) -> None:
    """After its state's turn, a draw's reach is that of each card left. `through` is each state's."""
    kinds, successors, heads, listed, counts, gone, after, by_removal, _ = game
    stop, removal, last_edge, edges, _ = listed
    columns, last = np.uint32(len(counts) - 1), np.uint32(len(by_removal) - 1)
    for here in range(len(kinds) - 1, -1, -1):
        edge = last_edge[here] if kinds[here] != END else np.uint32(0)
        while edge:
            source, column, edge = edges[edge, SOURCE], edges[edge, COLUMN], edges[edge, EARLIER]
            if through[source] and kinds[source] == DRAW:
                held = counts[column]
                for position in range(stop[source + _ONE], stop[source]):
                    cards = removal[position]
                    by_removal[min(after[cards, column], last)] += (held - gone[cards, column]) * reach[
                        position
                    ]
            elif through[source]:
                for position in range(stop[source + _ONE], stop[source]):
                    by_removal[removal[position]] += _side(heads[source], column) * reach[position]
        is_draw, total = kinds[here] == DRAW, 0.0
        for position in range(stop[here + 1], stop[here]):
            cards = removal[position]
            chance, by_removal[cards] = reach[position] + by_removal[cards], 0
            reach[position] = chance / (counts[columns] - gone[cards, columns] if is_draw else 1)
            total += chance
        through[here] += total
        for way in range(np.uint32(successors.shape[1] if total else 0)):
            target = successors[here, way]
            if target == NOWHERE or kinds[target] != END:
                continue
            flow = 0.0 if is_draw else total * _side(heads[here], way)
            for position in range(stop[here + 1], stop[here + 1 - is_draw]):
                flow += reach[position] * (counts[way] - gone[removal[position], way])
            through[target] += flow


@inlined
def _side(heads: float, column: int) -> float:
    return heads if column == HEADS else 1 - heads
