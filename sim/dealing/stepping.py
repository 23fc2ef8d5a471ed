"""Following a table in one game, a state at a time.

The kernels that deal many games at once take these steps only at pauses. Recorded games, environments and
a player who is short of money take them all the way.
"""

from typing import Any

import numpy as np

from sim.dealing.drawing import Words
from sim.dealing.ordering import DETAIL, NEXT, Array, StepTable
from sim.dealing.streams import Stream, next_word
from sim.game.deck import Deck
from sim.jit import inlined

CLASS_BITS = np.uint64(16)  # `set_aside` is a 64-bit word, which holds the classes of up to four hands
LAST_CLASS = np.uint64(2**16 - 1)
_HALF, _LOW = np.uint64(32), np.uint64(2**32 - 1)


def cards_of(deck: Deck) -> Array:
    """Each card, as the number of its value."""
    return np.repeat(np.arange(len(deck.values), dtype=np.uint8), deck.counts)


@inlined
def draw(cards: Array, gone: int, replace: bool, words: Words | Stream) -> Any:
    """One step of Fisher and Yates's shuffle: the `gone` cards are at the end, and the rest in any order."""
    left = np.uint64(len(cards) - gone * (not replace))
    product = (next_word(words) >> _HALF) * left
    # Lemire's rejection, to be exactly uniform.
    while product & _LOW < left and product & _LOW < (_LOW + np.uint64(1)) % left:
        product = (next_word(words) >> _HALF) * left
    card = cards[product >> _HALF]
    if not replace:
        last = left - np.uint64(1)
        cards[product >> _HALF], cards[last] = cards[last], card
    return card


@inlined
def past_pause(
    table: StepTable, state: Any, set_aside: np.uint64, words: Words | Stream
) -> tuple[Any, np.uint64]:
    """The next state, and the hands set aside by then, after a split hand, a coin or a recorded move."""
    if state < table.first_coin:
        return past_split_hand(table, state, set_aside)
    if state < table.first_payment:
        is_heads = next_word(words) < table.heads_below[state - table.first_coin]
        return table.rows[state, NEXT + is_heads], set_aside
    return table.rows[state, NEXT], set_aside


@inlined
def past_split_hand(table: StepTable, state: Any, set_aside: np.uint64) -> tuple[Any, np.uint64]:
    """Set one more hand aside, or net them all."""
    detail = table.rows[state, DETAIL]
    if state < table.first_netting:
        return table.rows[state, NEXT], set_aside << CLASS_BITS | detail
    net = np.uint32(0)
    while set_aside:
        net = table.plus[net, table.shares[detail, set_aside & LAST_CLASS]]
        set_aside >>= CLASS_BITS
    return table.netted[detail, net], set_aside
