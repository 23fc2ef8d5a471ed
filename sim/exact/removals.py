"""A number for each removal: a set of cards that have been drawn, in any order and from any deck.

A removal's cards, lowest first, make a path in a trie. Removal 0 has no cards.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import cache, limits
from sim.jit import inlined
from sim.model.table import Indices

UNKNOWN = 0
_PARENT, _LAST_CARD = range(2)
_MOST_KEPT = 300_000  # for the next solve


class Removals(NamedTuple):
    """It only ever grows. The pages that aren't used yet take no memory."""

    gone: NDArray[np.int16]  # [removal, column]: how many of each card value; the last column is their sum
    after: Indices  # [removal, column]: the removal with one more such card, or UNKNOWN
    trie: Indices  # [removal]: the removal without its highest card, and that card's column
    size: Indices  # in its one element: how many removals there are
    marks: Indices  # [removal]: working space for whoever is using them


@contextmanager
def borrowed(values: int, replace: bool) -> Iterator[Removals]:
    """For one thread to add to. Finding them is a third of a first solve, so later ones reuse them."""
    if replace:
        yield _empty(values, rows=1)
        return
    removals: Removals | None = cache.take("removals")
    if removals is None or removals.after.shape[1] != values:
        removals = _empty(values, limits.POSITIONS * 10 // max(10, values))
    yield removals
    if (size := int(removals.size[0])) <= _MOST_KEPT:
        cache.keep("removals", removals, size * sum(each[0].nbytes for each in removals))


def _empty(values: int, rows: int) -> Removals:
    after, trie = np.zeros((rows, values), np.uint32), np.zeros((rows, 2), np.uint32)
    return Removals(
        np.zeros((rows, values + 1), np.int16), after, trie, np.ones(1, np.uint32), np.zeros(rows, np.uint32)
    )


def put_back(removals: Removals, removal: int, column: int) -> int:
    """The removal as it was before this card was last drawn, if it has been."""
    before = 0
    for value, gone in enumerate(removals.gone[removal, :-1].tolist()):
        for _ in range(gone - (value == column)):
            before = removals.after[before, value]
    return before


@inlined
def find_after(removals: Removals, removal: int, column: int, trail: Indices) -> None:
    """Fill in `after[removal, column]`, making at most one new removal for each card in it.

    To keep the path in order, put back the higher cards, take this one, and take the higher ones again.
    """
    gone, after, trie, size, _ = removals
    depth, taken = 0, column
    while trie[removal, _LAST_CARD] > column and after[removal, column] == UNKNOWN:
        trail[depth], removal, depth = removal, trie[removal, _PARENT], depth + 1
    while True:
        if after[removal, taken] == UNKNOWN:
            new = size[0]
            after[removal, taken], trie[new, _PARENT], trie[new, _LAST_CARD] = new, removal, taken
            for value in range(gone.shape[1]):
                gone[new, value] = gone[removal, value]
            gone[new, taken] += 1
            gone[new, -1] += 1
            size[0] += 1
        removal = after[removal, taken]
        if taken != column:
            after[trail[depth], column] = removal
        if depth == 0:
            return
        depth -= 1
        taken = trie[trail[depth], _LAST_CARD]
