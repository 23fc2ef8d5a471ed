"""Solving the part of a game that comes after the last choice, and so plays itself out.

It starts from the *leaves*, the first positions with no choice to come. Backward induction gives what each is
worth, and a forward pass gives the chance of each ending.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.exact.layers import Layers, layers_from
from sim.exact.positions import Positions, Unfolding
from sim.jit import compiled, inlined
from sim.model.labels import COIN, DRAW, END, TAILS
from sim.model.table import Floats, Indices, Table

_SPARE = 1  # a card that the deck lacks leads to a layer's first row, even if it has none


class Weights(NamedTuple):
    """A factor for each ending of a split hand. It goes by the cards that are gone by then."""

    column: int  # of the pair's card
    by_gone: Floats  # [how many of that card are gone, how many cards in all]

    def at(self, positions: Positions, which: Indices | slice) -> Floats:
        gone = positions.gone.take(positions.removal[which], axis=0)
        return self.by_gone[gone[:, self.column], gone[:, -1]]


class _Arrays(NamedTuple):
    kinds: NDArray[np.int8]  # [state]
    heads: Floats  # [state]
    layers: Layers
    counts: NDArray[np.int16]
    gone: NDArray[np.int16]
    pair: int  # as in `Weights`
    weights: Floats  # likewise, or empty if all are 1
    each_row: Indices  # 0, 1, 2 and so on
    # Working space for one layer, by column and row:
    chances: Floats  # of each card; and last, ones
    onwards: Floats  # of that card or a higher one, times an ending's weight; and last, zeros
    weight: Floats  # of an ending after no further card, after any card but the pair's, and after that


class Playouts(NamedTuple):
    """Some leaves, and all that they lead to. Leaves are given by their numbers as positions."""

    ended: Indices  # the leaves at which the game is over
    going_on: Indices  # the others
    starts: Indices  # for each of those, its position in the layers
    layers: Layers


def played_out(unfolding: Unfolding, first: int = 0) -> Playouts:
    """From the leaves among its positions, from the first on. A fault that they can come to is raised."""
    table, positions = unfolding.table, unfolding.positions
    leaves = (first + np.flatnonzero(unfolding.is_leaf.take(positions.state[first:]))).astype(np.uint32)
    states = positions.state.take(leaves)
    if table.faults:
        table.raise_any_fault(np.bincount(states, minlength=len(table)) > 0)
    goes_on = table.kinds.take(states) != END
    going_on = leaves[goes_on]
    starts = states[goes_on], positions.removal.take(going_on)
    layers, in_layers = layers_from(table, unfolding.graph, unfolding.deck, unfolding.removals, *starts)
    return Playouts(leaves[~goes_on], going_on, in_layers.astype(np.uint32), layers)


def fill_in_means(
    means: Floats,
    playouts: Playouts,
    table: Table,
    positions: Positions,
    amounts: NDArray[np.generic],
    weights: Weights | None = None,
) -> None:
    """At each leaf, the mean of an amount that goes with each END."""
    values = np.zeros(playouts.layers.first[-1] + _SPARE)
    _back_up(_arrays(playouts.layers, table, positions, weights), amounts.astype(float, copy=False), values)
    means[playouts.going_on] = values.take(playouts.starts)
    means[playouts.ended] = amounts.take(positions.state.take(playouts.ended))
    if weights:
        means[playouts.ended] *= weights.at(positions, playouts.ended)


def chances_of_endings(playouts: Playouts, table: Table, positions: Positions, reach: Floats) -> Floats:
    """The chance of each END, by state, given that of each position."""
    in_layers = np.zeros(playouts.layers.first[-1] + _SPARE)
    in_layers[playouts.starts] = reach.take(playouts.going_on)
    ended = np.bincount(positions.state[playouts.ended], reach[playouts.ended], len(table)).astype(float)
    _push_forward(_arrays(playouts.layers, table, positions), in_layers, ended)
    return ended


def _arrays(layers: Layers, table: Table, positions: Positions, weights: Weights | None = None) -> _Arrays:
    rows, columns = int((layers.stop[:-1] - layers.stop[1:]).max()), len(positions.counts)
    return _Arrays(
        table.kinds,
        table.chances,
        layers,
        positions.counts,
        positions.gone,
        *(weights or Weights(0, np.zeros((0, 0)))),
        np.arange(rows, dtype=np.uint32),
        np.ones((columns, rows)),
        np.zeros((columns, rows)),
        np.ones((3, rows)),
    )


@compiled
def _back_up(game: _Arrays, amounts: Floats, value: Floats) -> None:
    """Backward induction. Neighbouring cards often end a game alike, so only changes in amount are added."""
    layers, layer = game.layers, -1
    for node in layers.order:
        state, own = layers.state[node], value[layers.first[node] : layers.first[node + 1]]
        if not len(own) or game.kinds[state] > COIN:
            continue
        if layers.layer[node] != layer:
            layer = int(np.int64(layers.layer[node]))
            _lay_out(game, layer, len(own))
        is_draw, before = game.kinds[state] == DRAW, 0.0
        for column in range(len(game.counts) - 1 if is_draw else 2):
            target = layers.next[node, column]
            side, chance, link = _way_on(game, node, column)
            ends = game.kinds[layers.state[target]] == END
            amount = side * amounts[layers.state[target]] if ends else 0.0
            if amount != before:
                weight = game.onwards[column] if is_draw else game.weight[0]
                for row in range(len(own)):
                    own[row] += (amount - before) * weight[row]
                before = amount * is_draw
            if not ends:
                theirs = value[layers.first[target] :]
                for row in range(len(own)):
                    own[row] += side * chance[row] * theirs[link[row]]


@compiled
def _push_forward(game: _Arrays, reach: Floats, ended: Floats) -> None:
    layers, layer = game.layers, -1
    for node in layers.order[::-1]:
        own, rows = reach[layers.first[node] :], layers.first[node + 1] - layers.first[node]
        if not _has_any(own, rows):
            continue
        if layers.layer[node] != layer:
            layer = int(np.int64(layers.layer[node]))
            _lay_out(game, layer, rows)
        is_draw = game.kinds[layers.state[node]] == DRAW
        columns, lowest = len(game.counts) - 1 if is_draw else 2, 0  # of the cards that end alike
        for column in range(columns):
            target = layers.next[node, column]
            side, chance, link = _way_on(game, node, column)
            ending = layers.state[target]
            if game.kinds[ending] != END:
                theirs = reach[layers.first[target] :]
                for row in range(rows):
                    theirs[link[row]] += side * chance[row] * own[row]
            elif is_draw and column + 1 < columns and layers.next[node, column + 1] == target:
                continue
            else:
                from_lowest = game.onwards[lowest] if is_draw else chance
                ended[ending] += side * _dot(
                    own, from_lowest, game.onwards[column + 1 if is_draw else -1], rows
                )
            lowest = column + 1


@inlined
def _way_on(game: _Arrays, node: int, column: int) -> tuple[float, Floats, Indices]:
    """The chance of a coin's side, that of a card in each row, and the row that each leads to."""
    layers, state, layer = game.layers, game.layers.state[node], game.layers.layer[node]
    is_beside = layers.layer[layers.next[node, column]] == layer
    link = game.each_row if is_beside else layers.links[layers.first_link[layer, column] :]
    if game.kinds[state] == DRAW:
        return 1.0, game.chances[column], link
    return 1 - game.heads[state] if column == TAILS else game.heads[state], game.chances[-1], link


@inlined
def _lay_out(game: _Arrays, layer: int, rows: int) -> None:
    """Fill the working space, in which each column runs on without gaps."""
    counts, gone, chances, weight = game.counts, game.gone, game.chances, game.weight
    removals, columns = game.layers.removal[game.layers.stop[layer + 1] :], np.uint32(len(counts) - 1)
    step = int(len(gone) > 1)  # 0 if cards go back
    for row in range(np.uint32(rows)):
        cards = removals[row]
        same, all_gone = gone[cards, game.pair], gone[cards, columns]
        per_card = 1 / max(1, counts[columns] - all_gone)
        for column in range(columns):
            chances[column, row] = per_card * (counts[column] - gone[cards, column])
        if len(game.weights):
            weight[0, row] = game.weights[same, all_gone]
            weight[1, row] = game.weights[same, all_gone + step]
            weight[2, row] = game.weights[same + step, all_gone + step]
    for each in range(columns - 1, -1, -1):
        own, higher, weighted = game.onwards[each], game.onwards[each + 1], weight[1 + (each == game.pair)]
        for row in range(rows):
            own[row] = higher[row] + chances[each, row] * weighted[row]


@inlined
def _dot(amounts: Floats, upper: Floats, lower: Floats, length: int) -> float:
    """With the difference between `upper` and `lower`. Four sums at once needn't wait for each other."""
    a = b = c = d = 0.0
    for at in range(0, length - 3, 4):
        a += amounts[at] * (upper[at] - lower[at])
        b += amounts[at + 1] * (upper[at + 1] - lower[at + 1])
        c += amounts[at + 2] * (upper[at + 2] - lower[at + 2])
        d += amounts[at + 3] * (upper[at + 3] - lower[at + 3])
    for at in range(length - length % 4, length):
        a += amounts[at] * (upper[at] - lower[at])
    return (a + b) + (c + d)


@inlined
def _has_any(amounts: Floats, length: int) -> bool:
    at = 0
    while at < length and not amounts[at]:
        at += 1
    return at < length
