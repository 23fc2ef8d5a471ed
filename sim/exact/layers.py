"""The positions that come after the last choice, stored compactly. Most are in the dealer's turn.

A position is a state together with the cards drawn so far. Many states share the same sets of cards: with 17
against 12 and with 18 against 11, cards that add up to 29 are gone. So a *layer* lists the sets of one sum,
and where each further card leads, just once. A *node* is a state in a layer, and has a position for each set.
A few of those can't arise, which costs less than telling them apart.

This relies on every card adding to the sum.
"""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.exact.removals import Removals
from sim.exact.unfolding import Graph, Integers, RanOutError, TooManyError, buffer_for, cut_to, unfold
from sim.game.deck import Deck
from sim.model.labels import COIN, DRAW, END
from sim.model.table import NOWHERE, Indices, Numbers, Table

_HIGHEST = limits.TARGET + 1  # any card from this one up is a bust
_MOST_GONE = 6 * _HIGHEST  # each seat's hand, and two such cards


class Layers(NamedTuple):
    # By node:
    order: Indices  # in which each comes after its successors, and layers come whole
    state: Indices
    next: Numbers
    layer: Indices
    first: NDArray[np.intp]  # its first position; and after the last node's, how many there are
    # By row, of which a layer's run from stop[layer + 1] to stop[layer]:
    stop: Indices
    removal: Indices
    # A layer has a run of links for each column. Each link says which row of the successor's layer it is.
    first_link: Indices  # [layer, column]
    links: Indices


class _Rows(NamedTuple):
    """The part of `Layers` that goes by row."""

    stop: Indices
    removal: Indices
    first_link: Indices
    links: Indices


def layers_from(
    table: Table, graph: Graph, deck: Deck, removals: Removals, states: Indices, drawn: Indices
) -> tuple[Layers, NDArray[np.intp]]:
    """All that these starts lead to, and the position of each. A fault that they can come to is raised."""
    if deck.replace:
        table.raise_any_fault()
        each, one = np.arange(len(table), dtype=np.uint32), np.array([1, 0], np.uint32)
        one_row = _Rows(one, one[1:], np.zeros((1, table.next.shape[1]), np.uint32), one[1:])
        layers = _layers(graph, each, each, table.next, np.zeros_like(each), one_row)
        return layers, layers.first[states]
    if not table.faults:
        # Only positions that do arise show whether the deck runs out, or the game is too large.
        with suppress(RanOutError, TooManyError):
            return _by_sum(graph, deck, removals, states, drawn)
    return _by_state(table, graph, deck, removals, states, drawn)


def _by_sum(
    graph: Graph, deck: Deck, removals: Removals, states: Indices, drawn: Indices
) -> tuple[Layers, NDArray[np.intp]]:
    values, sums = _sums(deck.values)
    starts = states, np.einsum("ij,j", removals.gone.take(drawn, axis=0), values)
    buffer, endless = buffer_for(graph), deck._replace(counts=(3,) * len(deck.values))
    nodes, stop, _ = unfold(graph, endless, sums._replace(marks=sums.marks.copy()), starts, buffer)
    state, gone, links = (each[: stop[0]].copy() for each in buffer)
    successors = np.where(links > 0, links.astype(np.int32), np.int32(NOWHERE))

    # The layers make a table of their own, in which a card leads on wherever any node goes on with it.
    most, draws = gone.max(initial=0), np.flatnonzero(graph.kinds[state] == DRAW)
    layer = most - gone
    kinds, owed = np.full(most + 1, COIN, np.int8), np.zeros(most + 1, np.int8)
    kinds[layer[draws]] = DRAW
    np.maximum.at(owed, layer[draws], graph.owed[state[draws]])
    going_on, columns = np.nonzero((links[draws] > 0) & (graph.kinds[state] != END)[links[draws]])
    onward = np.full((most + 1, links.shape[1]), NOWHERE, np.int32)
    onward[layer[draws[going_on]], columns] = layer[links[draws[going_on], columns]]
    of_layers = Graph(kinds, onward, owed, np.ones(most + 1, bool), np.ones(most + 1, bool))

    start_rows, rows = _rows_from(of_layers, deck, removals, layer.take(nodes), drawn)
    layers = _layers(graph, np.lexsort((state, layer)).astype(np.uint32), state, successors, layer, rows)
    return layers, (layers.first[:-1] - rows.stop[layer + 1]).take(nodes) + start_rows


def _by_state(
    table: Table, graph: Graph, deck: Deck, removals: Removals, states: Indices, drawn: Indices
) -> tuple[Layers, NDArray[np.intp]]:
    """Each state is a layer, of just the removals that it meets."""
    start_rows, rows = _rows_from(graph, deck, removals, states, drawn)
    table.raise_any_fault(rows.stop[:-1] > rows.stop[1:])
    each = np.arange(len(table), dtype=np.uint32)
    layers = _layers(graph, each, each, table.next, each, rows)
    return layers, layers.first[states] + (start_rows - rows.stop[states + 1])


def _rows_from(
    of_layers: Graph, deck: Deck, removals: Removals, layers: Indices, drawn: Indices
) -> tuple[Indices, _Rows]:
    """The row of each start, and all the rows that they lead to."""
    buffer = buffer_for(of_layers)
    starts, stop, first_link = unfold(of_layers, deck, removals, (layers, drawn), buffer, packs_links=True)
    removal, links = cut_to(buffer.removal, stop[0]), cut_to(buffer.next, first_link[-1])
    return starts, _Rows(stop, removal, first_link[:-1].reshape(of_layers.next.shape), links)


def _layers(
    graph: Graph,
    order: Indices,
    state: Indices,
    successors: Numbers,
    layer: Indices,
    rows: _Rows,
) -> Layers:
    first = np.zeros(len(state) + 1, np.intp)
    np.cumsum((rows.stop[:-1] - rows.stop[1:])[layer] * (graph.kinds[state] != END), out=first[1:])
    if first[-1] > limits.PLAYOUT_POSITIONS:
        raise TooManyError
    return Layers(order, state, successors, layer, first, *rows)


@lru_cache(maxsize=8)
def _sums(cards: tuple[int, ...]) -> tuple[Integers, Removals]:
    """What each column adds; and removals from an endless deck that are told apart by their sums."""
    values, sums = np.minimum(cards, _HIGHEST), _MOST_GONE + 1
    after = np.minimum(np.add.outer(np.arange(sums), values), _MOST_GONE).astype(np.uint32)
    gone, trie = np.zeros((sums, len(cards) + 1), np.int16), np.zeros((sums, 2), np.uint32)
    return np.append(values, 0).astype(np.int16), Removals(
        gone, after, trie, np.array([sums], np.uint32), np.zeros(sums, np.uint32)
    )
