"""The bets that a system has made, in a hash table that the kernel can read."""

from typing import Any

import numpy as np

from sim.dealing.ordering import Array
from sim.jit import compiled, inlined

# A slot holds a key and then its bet. A key is the bankroll, the last bet, and one number for the rest.
WORDS = 3  # in a key
BET = WORDS
EMPTY = -1.0  # in place of a bet
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # for Fibonacci hashing
_HALF, _LOW, _SLOT_SIZE = np.uint64(32), np.uint64(2**32 - 1), np.uint64(WORDS + 1)


class Memo:
    def __init__(self) -> None:
        self.slots, self.size = _empty(2**10), 0

    def add(self, rows: Array) -> None:
        """Each is a key and its bet."""
        self.size += len(rows)
        if 8 * self.size > len(self.slots):
            rows = np.vstack([self.slots[self.slots[:, BET] != EMPTY], rows])
            self.slots = _empty(8 << self.size.bit_length())
        _add(self.slots.ravel(), rows)


def _empty(slots: int) -> Array:
    return np.full((slots, WORDS + 1), EMPTY)


@inlined
def slot_for(slots: Array, bankroll: float, bet: float, rest: float) -> Any:
    """Where the key's slot starts, or else the empty one in which it belongs."""
    blend = bankroll + 0.7548776662 * bet + 0.5698402909 * rest  # irrational, so that few keys share one
    size = np.uint64(len(slots))
    slot = (np.float64(blend).view(np.uint64) * _GOLDEN_RATIO >> _HALF) * size >> _HALF
    while True:
        slot &= (size - _SLOT_SIZE) & _LOW
        at = np.int64(slot)
        is_its_own = (slots[at] == bankroll) & (slots[at + 1] == bet) & (slots[at + 2] == rest)
        if is_its_own or slots[at + BET] == EMPTY:
            return at
        slot += _SLOT_SIZE


@compiled
def _add(slots: Array, rows: Array) -> None:
    for row in rows:
        slot = slot_for(slots, row[0], row[1], row[2])
        for column in range(len(row)):
            slots[slot + column] = row[column]
