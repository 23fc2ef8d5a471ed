"""Following a table one game at a time, for those who want to watch it or to make its choices."""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing.drawing import Words, random_word
from sim.dealing.layout import Array
from sim.dealing.netting import net_of, netting_of, with_hand
from sim.game.machine import Ending
from sim.game.rules import Rules
from sim.jit import inlined
from sim.model.labels import COIN, HEADS, SETTING_ASIDE, Draw, End, Moved, SettingAside
from sim.model.table import Table

# The columns of `Story.states`. Its successors come after them.
KIND, ABOUT, NEXT = range(3)

_HALF, _LOW = np.uint64(32), np.uint64(2**32 - 1)


class Story(NamedTuple):
    """A state is about: whether a card is the player's, a move, a hand's class, or its first ending."""

    states: Array
    heads_below: Array  # [state]
    first_netted: int  # endings from this one on come in sets, with one for each net
    shares: Array
    plus: Array
    replace: bool


def story_of(table: Table, rules: Rules) -> tuple[Story, list[Ending]]:
    netting = netting_of(table, rules.split_hands)
    plain = [state for state in table.labels_of(End) if state not in table.shares]
    endings = {state: number for number, state in enumerate(plain)}
    endings |= {state: len(plain) + number * len(netting.plus) for number, state in enumerate(table.shares)}
    about = table.by_state(Draw, int, lambda draw: draw.to_player)
    about += table.by_state(Moved, int, lambda moved: moved.move)
    about += table.by_state(SettingAside, int, lambda aside: netting.classes[aside.hand])
    about[list(endings)] = list(endings.values())
    story = Story(
        np.column_stack([table.kinds, about, table.next]).astype(np.uint32),
        np.minimum(table.chances * 2**64, np.nextafter(2.0**64, 0)).astype(np.uint64),
        len(plain),
        netting.shares,
        netting.plus,
        rules.replace,
    )
    return story, [*filter(None, table.endings(plain)), *netting.endings]


def deck_for(rules: Rules) -> Array:
    """Each card's column."""
    return np.repeat(np.arange(len(rules.deck.values), dtype=np.uint8), rules.deck.counts)


@inlined
def draw(story: Story, deck: Array, gone: int, words: Words) -> Any:
    """One step of Fisher and Yates's shuffle. The deck may start a game in any order."""
    left = np.uint64(len(deck) - gone * (not story.replace))
    product = (random_word(words) >> _HALF) * left
    # Lemire's rejection, to be exactly uniform.
    while product & _LOW < left and product & _LOW < (_LOW + np.uint64(1)) % left:
        product = (random_word(words) >> _HALF) * left
    card = deck[product >> _HALF]
    if not story.replace:
        last = left - np.uint64(1)
        deck[product >> _HALF], deck[last] = deck[last], card
    return card


@inlined
def pass_through(story: Story, state: Any, register: np.uint64, words: Words) -> tuple[Any, np.uint64]:
    """The state after one that takes no card and leaves no choice, and the hands that are set aside."""
    kind, column = story.states[state, KIND], 0
    if kind == COIN:
        column = HEADS * (random_word(words) < story.heads_below[state])
    elif kind == SETTING_ASIDE:
        register = with_hand(register, story.states[state, ABOUT])
    return story.states[state, NEXT + column], register


@inlined
def ending_at(story: Story, state: Any, register: np.uint64) -> Any:
    first = int(np.int64(story.states[state, ABOUT]))
    if first < story.first_netted:
        return first
    return first + net_of(register, (first - story.first_netted) // len(story.plus), story.shares, story.plus)
