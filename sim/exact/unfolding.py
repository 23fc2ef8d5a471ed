"""Unfolding a table into positions: finding, for each state, every set of drawn cards that can lead to it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.exact.removals import UNKNOWN, Removals, find_after
from sim.game.deck import Deck
from sim.jit import compiled
from sim.model.labels import DRAW, END, Draw
from sim.model.table import NOWHERE, Flags, Indices, Numbers, Table

Integers = NDArray[np.integer[Any]]

_TOO_MANY, _RAN_OUT = -1, -2
_SOURCE, _COLUMN, _EARLIER = range(3)


class TooManyError(Exception):
    """There are more positions than the limit."""


class RanOutError(Exception):
    """Some game needs more cards than the deck has."""


class Graph(NamedTuple):
    """The part of a table that unfolding reads. Each array has a row for each state."""

    kinds: NDArray[np.int8]
    next: Numbers
    owed: NDArray[np.int8]  # as in `Draw`
    is_followed: Flags  # whether to go on from it
    keeps_cards: Flags  # whether drawn cards matter there. If not, it has just one position


class PositionBuffer(NamedTuple):
    """Arrays to fill, with a row for each position. Only the pages that get used take any memory."""

    state: Indices
    removal: Indices
    next: Indices  # [position, column], or 0 for a card that the deck lacks or a move that isn't allowed


class Unfolded(NamedTuple):
    starts: Indices  # their positions
    stop: Indices  # a state's positions run from stop[state + 1] to stop[state]
    first_link: Indices  # [state, column], if the links are packed; and after those, how many there are


def graph_of(table: Table) -> Graph:
    goes_on = table.kinds != END
    return Graph(
        table.kinds, table.next, table.by_state(Draw, np.int8, lambda draw: draw.owed), goes_on, goes_on
    )


def counts_of(deck: Deck) -> NDArray[np.int16]:
    """In the columns of `Removals.gone`."""
    return np.array([*deck.counts, deck.size], np.int16)


def buffer_for(graph: Graph, positions: int | None = None) -> PositionBuffer:
    width = graph.next.shape[1]
    positions = positions or limits.POSITIONS * 10 // max(10, width)
    return PositionBuffer(
        np.empty(positions, np.uint32),
        np.empty(positions, np.uint32),
        np.empty((positions, width), np.uint32),  # clearing all of it can take longer than a small solve
    )


def cut_to(array: Indices, *shape: int) -> Indices:
    """Give back the end of a buffer, which a cap on memory counts. No view of it may be used again."""
    array.resize(shape, refcheck=False)
    return array


def unfold(
    graph: Graph,
    deck: Deck,
    removals: Removals,
    starts: tuple[Integers, Integers],
    buffer: PositionBuffer,
    first: int = 0,
    *,
    packs_links: bool = False,
) -> Unfolded:
    """From these states and removals, fill the buffer from row `first`. Successors get higher numbers.

    With `packs_links`, `buffer.next` is read as flat. It gets a run for each column that leads somewhere,
    with a link for each of the state's positions. A link then counts from its own state's first position.
    """
    states, drawn = (each.astype(np.uint32) for each in starts)
    stop = np.full(len(graph.kinds) + 1, first, np.uint32)
    unfolded = Unfolded(np.empty_like(states), stop, np.zeros(packs_links * graph.next.size + 1, np.uint32))
    narrow = np.min_scalar_type(len(graph.kinds))  # which NumPy sorts far faster
    removals.marks[: removals.size[0]] = 0
    outcome = _unfold(
        graph,
        counts_of(deck),
        deck.replace,
        removals,
        (states, drawn, np.argsort(~states.astype(narrow), kind="stable").astype(np.uint32)),
        np.zeros(len(graph.kinds), np.uint32),
        np.empty((graph.next.shape[1] * np.count_nonzero(graph.is_followed) + 1, 3), np.uint32),
        np.empty(deck.size + 1, np.uint32),
        buffer,
        packs_links,
        unfolded,
    )
    if outcome < 0:
        raise TooManyError if outcome == _TOO_MANY else RanOutError
    return unfolded


@compiled
def _unfold(
    graph: Graph,
    counts: NDArray[np.int16],
    replace: bool,
    removals: Removals,
    starts: tuple[Indices, Indices, Indices],  # states, removals, and their order from the highest state down
    last_edge: Indices,  # [state]: of those that lead to it, or 0
    edges: Indices,  # [edge]: its source, its column, and the earlier edge to the same state
    trail: Indices,
    buffer: PositionBuffer,
    packs_links: bool,
    unfolded: Unfolded,
) -> int:
    """Find each state's positions from those of the states that lead to it."""
    kinds, (start_states, start_removals, order), stop = graph.kinds, starts, unfolded.stop
    gone, after, removal, one = removals.gone, removals.after, buffer.removal, np.uint32(1)
    latest = removals.marks  # one more than each removal's newest position
    found, edge_count, started, width = stop[-1], 1, 0, np.uint64(graph.next.shape[1])
    for here in range(len(kinds) - 1, -1, -1):
        first, keeps_cards = found, graph.keeps_cards[here]
        while started < len(order) and start_states[order[started]] == here:
            if found == len(removal):
                return _TOO_MANY
            cards = start_removals[order[started]]
            if latest[cards] <= first:
                removal[found], found = cards, np.uint32(found + one)
                latest[cards] = found
            unfolded.starts[order[started]], started = latest[cards] - one, started + 1
        edge = last_edge[here]
        while edge:
            source, column, edge = edges[edge, _SOURCE], edges[edge, _COLUMN], edges[edge, _EARLIER]
            takes_card = kinds[source] == DRAW and not replace
            if found + stop[source] - stop[source + one] > len(removal):
                return _TOO_MANY
            link, stride, counted_from = stop[source + one] * width + column, width, np.uint32(0)
            if packs_links:
                link, stride, counted_from = np.uint64(unfolded.first_link[-1]), np.uint64(1), first
                unfolded.first_link[source * width + column] = link
                unfolded.first_link[-1] += stop[source] - stop[source + one]
            for position in range(stop[source + one], stop[source]):
                cards, link = removal[position], link + stride
                if takes_card and gone[cards, column] == counts[column]:
                    buffer.next.flat[link - stride] = 0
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
                buffer.next.flat[link - stride] = number - one - counted_from
        stop[here], must_draw = found, kinds[here] == DRAW and graph.is_followed[here] and not replace
        for position in range(first, found):
            buffer.state[position] = here
            for way in range(0 if packs_links else graph.next.shape[1]):
                buffer.next[position, way] = 0
            if must_draw and counts[-1] - gone[removal[position], -1] <= graph.owed[here]:
                return _RAN_OUT
        for way in range(graph.next.shape[1] if found > first and graph.is_followed[here] else 0):
            target = graph.next[here, way]
            if target != NOWHERE:
                edges[edge_count, _SOURCE], edges[edge_count, _COLUMN] = here, way
                edges[edge_count, _EARLIER], last_edge[target] = last_edge[target], edge_count
                edge_count += 1
    return 0
