"""Following a table through one counted shoe, a card at a time. It goes with `sim.dealing.stepping`."""

from typing import Any

import numpy as np

from sim.dealing.drawing import Words
from sim.dealing.ordering import DETAIL, NEXT, Array, StepTable
from sim.dealing.shoes.layout import CountedShoe
from sim.dealing.stepping import draw
from sim.dealing.streams import Stream
from sim.jit import inlined

# A cursor is an array that says how far one shoe has been dealt. Its elements are:
GONE = 0  # how many cards have left it
PLACE = 1  # as in `CountedShoe`, with the face-down cards too
RAN_DRY = 2  # 1 once a fresh shoe has had to finish a game
HELD = 3  # how many of the old shoe's cards are then held back for the dealer
FIRST_HELD = 4  # those cards
CURSOR_SIZE = FIRST_HELD + 2


@inlined
def past_count(table: StepTable, shoe: CountedShoe, state: Any, place: int) -> Any:
    """The state after one at which the count decides."""
    reading = shoe.readings[np.uint64(place - shoe.face_down[state])]
    is_heads = table.heads_at[np.uint32(table.rows[state, DETAIL] + reading)]
    return table.rows[state, np.uint32(NEXT + is_heads)]


@inlined
def start_shoe(shoe: CountedShoe, cursor: Array) -> None:
    cursor[GONE], cursor[PLACE], cursor[RAN_DRY], cursor[HELD] = 0, shoe.first_place, 0, 0


@inlined
def take_up_shoe(shoe: CountedShoe, cards: Array, cursor: Array, dealt: Array, left: Array) -> None:
    """Go on with a shoe from which these cards have been dealt. `left` is room to count each value."""
    start_shoe(shoe, cursor)
    for value in range(len(left)):
        left[value] = shoe.cumulative_counts[value] - (shoe.cumulative_counts[value - 1] if value else 0)
    for card in dealt:
        left[card] -= 1
        cursor[GONE] += 1
        cursor[PLACE] += shoe.card_places[card]
        cards[len(cards) - cursor[GONE]] = card
    filled = 0
    for value in range(len(left)):
        cards[filled : filled + left[value]] = value
        filled += left[value]


@inlined
def is_past_cut_card(shoe: CountedShoe, cursor: Array) -> bool:
    return bool(cursor[GONE] >= shoe.cut_card or cursor[RAN_DRY])


@inlined
def draw_from_shoe(
    shoe: CountedShoe, cards: Array, cursor: Array, replace: bool, state: Any, words: Words | Stream
) -> Any:
    """The card for this state. If the shoe is dry, a fresh one takes over, and the count starts again.

    The cards that the dealer is owed really came first, so the old shoe's last are held back for that.
    """
    owed = shoe.owed[state]
    if not replace and len(cards) - cursor[GONE] + cursor[HELD] <= owed:
        for gone in range(cursor[GONE], len(cards)):
            cursor[FIRST_HELD + cursor[HELD]] = draw(cards, gone, replace, words)
            cursor[HELD] += 1
        cursor[GONE], cursor[PLACE], cursor[RAN_DRY] = 0, shoe.first_place + shoe.face_down[state], 1
    if cursor[HELD] > owed:
        cursor[HELD] -= 1
        card = np.uint8(cursor[FIRST_HELD + cursor[HELD]])
    else:
        card = draw(cards, cursor[GONE], replace, words)
        cursor[GONE] += 1
    cursor[PLACE] += shoe.card_places[card]
    return card
