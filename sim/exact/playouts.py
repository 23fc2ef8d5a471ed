"""Solving the part of a game that comes after the last choice, and so plays itself out.

It starts from the *leaves*, the first positions with no choice to come. Backward induction gives what each is
worth, and a forward pass gives the chance of each ending.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.exact.layers import Layers, layers_from
from sim.exact.positions import Positions, Unfolding
from sim.jit import compiled, inlined
from sim.model.labels import COIN, DRAW, END, TAILS
from sim.model.table import NOWHERE, Flags, Floats, Indices, Table

_PADDING = 4  # so that sums can be taken four terms at a time


class Weights(NamedTuple):
    """A factor for each ending of a split hand. It goes by the cards that are gone by then."""

    column: int  # of the pair's card
    by_gone: Floats  # [how many of that card are gone, how many cards in all]


class _Arrays(NamedTuple):
    kinds: NDArray[np.int8]  # [state]
    heads: Floats  # [state]
    layers: Layers
    counts: NDArray[np.int16]
    gone: NDArray[np.int16]
    # Working space for one layer, by column and row:
    chances: Floats
    links: Indices


@dataclass(frozen=True, eq=False)
class Playouts:
    table: Table
    positions: Positions
    leaves: NDArray[np.intp]  # among those
    goes_on: Flags  # [leaf]: whether it is no END
    layers: Layers
    starts: NDArray[np.intp]  # the position in the layers of each leaf that goes on

    @cached_property
    def worth(self) -> Floats:
        """The player's mean payoff from each leaf."""
        return self.means(self.table.payoffs)

    def means(self, amounts: NDArray[np.generic], weights: Weights | None = None) -> Floats:
        """From each leaf, of an amount that goes with each END."""
        game = self._arrays()
        values, ending = np.zeros(self.layers.first[-1] + _PADDING), np.empty((3, game.chances.shape[1]))
        _back_up(
            game,
            amounts.astype(float, copy=False),
            *(weights or Weights(0, np.zeros((0, 0)))),
            ending,
            values,
        )
        means = np.empty(len(self.leaves))
        ended = self.leaves[~self.goes_on]
        means[self.goes_on], means[~self.goes_on] = values[self.starts], amounts[self.positions.state[ended]]
        if weights:
            gone = self.positions.gone[self.positions.removal[ended]]
            means[~self.goes_on] *= weights.by_gone[gone[:, weights.column], gone[:, -1]]
        return means

    def endings(self, chances: Floats) -> Floats:
        """The chance of each END, by state, given that of each leaf."""
        reach = np.zeros(self.layers.first[-1] + _PADDING)
        ends = self.positions.state[self.leaves[~self.goes_on]]
        reach[self.starts] = chances[self.goes_on]
        ended = np.bincount(ends, chances[~self.goes_on], len(self.table)).astype(float, copy=False)
        _push_forward(self._arrays(), reach, ended)
        return ended

    def _arrays(self) -> _Arrays:
        stop, width = self.layers.stop, self.table.next.shape[1]
        shape = width, (stop[:-1] - stop[1:]).max() + _PADDING
        working_space = np.empty(shape), np.empty(shape, np.uint32)
        return _Arrays(
            self.table.kinds,
            self.table.chances,
            self.layers,
            self.positions.counts,
            self.positions.gone,
            *working_space,
        )


def played_out(unfolding: Unfolding, first: int = 0) -> Playouts:
    """From the leaves among its positions, from the first on. A fault that they can come to is raised."""
    table, positions = unfolding.table, unfolding.positions
    leaves = first + np.flatnonzero(unfolding.is_leaf.take(positions.state[first:]))
    states = positions.state[leaves]
    if table.faults:
        table.raise_any_fault(np.bincount(states, minlength=len(table)) > 0)
    goes_on = table.kinds.take(states) != END
    starts = states[goes_on], positions.removal[leaves[goes_on]]
    layers = layers_from(table, unfolding.graph, unfolding.deck, unfolding.removals, *starts)
    return Playouts(table, positions, leaves, goes_on, *layers)


@compiled
def _back_up(
    game: _Arrays, amounts: Floats, pair: int, weights: Floats, ending: Floats, value: Floats
) -> None:
    """Backward induction. `ending` is working space for a layer's weights, in three cases: the game ends with
    no further card, with any other card, or with the pair's.
    """
    kinds, heads, layers, counts, gone, chances, links = game
    layer, step = -1, int(len(gone) > 1)
    for node in layers.order:
        state, own = layers.state[node], value[layers.first[node] : layers.first[node + 1]]
        if not len(own) or kinds[state] > COIN:
            continue
        if layers.layer[node] != layer:
            layer = int(np.int64(layers.layer[node]))
            _lay_out(game, layer, len(own))
            for row in range(len(own)):
                cards = layers.removal[layers.stop[layer + 1] + row]
                same, all_gone = gone[cards, pair], gone[cards, -1]
                for case in range(3):
                    at = same + step * (case == 2), all_gone + step * (case > 0)
                    ending[case, row] = weights[at] if len(weights) else 1.0
        is_draw = kinds[state] == DRAW
        for column in range(len(counts) - 1 if is_draw else 2):
            target = layers.next[node, column]
            if target == NOWHERE:
                continue
            chance, link, side = chances[column], links[column], _chance_of_side(heads[state], column)
            if kinds[layers.state[target]] == END:
                amount, weight = amounts[layers.state[target]], ending[is_draw * (1 + (column == pair))]
                for row in range(len(own) if amount else 0):
                    own[row] += amount * weight[row] * (chance[row] if is_draw else side)
                continue
            theirs, is_beside = value[layers.first[target] :], layers.layer[target] == layer
            top = layers.stop[layers.layer[target] + 1]
            for row in range(len(own)):
                there = np.uint32(row) if is_beside else np.uint32(max(link[row], top) - top)
                own[row] += (chance[row] if is_draw else side) * theirs[there]


@compiled
def _push_forward(game: _Arrays, reach: Floats, ended: Floats) -> None:
    kinds, heads, layers, counts, _, chances, links = game
    layer = -1
    for node in layers.order[::-1]:
        state, own = layers.state[node], reach[layers.first[node] :]
        rows = layers.first[node + 1] - layers.first[node]
        if not _has_any(own, rows):
            continue
        if layers.layer[node] != layer:
            layer = int(np.int64(layers.layer[node]))
            _lay_out(game, layer, rows)
        is_draw = kinds[state] == DRAW
        for column in range(len(counts) - 1 if is_draw else 2):
            target = layers.next[node, column]
            if target == NOWHERE:
                continue
            chance, link, side = chances[column], links[column], _chance_of_side(heads[state], column)
            if kinds[layers.state[target]] == END and is_draw:
                ended[layers.state[target]] += _dot(own, chance, rows)
            elif kinds[layers.state[target]] == END:
                for row in range(rows):
                    ended[layers.state[target]] += side * own[row]
            else:
                theirs, is_beside = reach[layers.first[target] :], layers.layer[target] == layer
                top = layers.stop[layers.layer[target] + 1]
                for row in range(rows):
                    there = np.uint32(row) if is_beside else np.uint32(max(link[row], top) - top)
                    theirs[there] += (chance[row] if is_draw else side) * own[row]


@inlined
def _lay_out(game: _Arrays, layer: int, rows: int) -> None:
    """Copy a layer's chances and links, so that each column runs on without gaps."""
    layers, counts, gone, chances = game.layers, game.counts, game.gone, game.chances
    first, columns = layers.stop[layer + 1], np.uint32(len(counts) - 1)
    for row in range(np.uint32(rows)):
        cards = layers.removal[first + row]
        per_card = 1 / max(1, counts[columns] - gone[cards, columns])
        for column in range(columns):
            chances[column, row] = per_card * (counts[column] - gone[cards, column])
        for column in range(np.uint32(len(chances))):
            game.links[column, row] = layers.links[first + row, column]
    for each in range(columns):
        for row in range(rows, rows + _PADDING):
            chances[each, row] = 0


@inlined
def _dot(first: Floats, second: Floats, length: int) -> float:
    a = b = c = d = 0.0
    for at in range(0, length, _PADDING):
        a, b = a + first[at] * second[at], b + first[at + 1] * second[at + 1]
        c, d = c + first[at + 2] * second[at + 2], d + first[at + 3] * second[at + 3]
    return (a + b) + (c + d)


@inlined
def _has_any(amounts: Floats, length: int) -> bool:
    at = 0
    while at < length and not amounts[at]:
        at += 1
    return at < length


@inlined
def _chance_of_side(heads: float, column: int) -> float:
    return 1 - heads if column == TAILS else heads
