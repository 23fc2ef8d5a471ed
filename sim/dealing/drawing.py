"""What every kernel draws its cards with: a generator and a deck for each lane."""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing.ordering import Array
from sim.dealing.vectors import LANES, count, full, list_lanes, load, store, strips, view, where
from sim.jit import inlined


def child_seed(seed: np.random.SeedSequence, *key: int) -> np.random.SeedSequence:
    """An independent seed. Unlike `spawn`, it is the same each time."""
    return np.random.SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *key))


def generators_from(seed: np.random.SeedSequence, picks: "np.dtype[Any] | type") -> Array:
    """`[4, lane]`: each generator has four words of state, and makes eight bytes of picks at a time."""
    words = np.random.SFC64(seed).random_raw(4 * LANES * np.dtype(picks).itemsize // 8)
    return aligned(words.view(picks))


class Words(NamedTuple):
    """Random words to take one at a time."""

    generators: Array
    made: Array  # and after them, how many are left


def words_from(seed: np.random.SeedSequence) -> Words:
    return Words(generators_from(seed, np.uint64), np.zeros(LANES + 1, np.uint64))


def aligned(array: Array) -> Array:
    """A copy that starts on a cache line, so that no vector straddles two."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % 64)
    copy[...] = array
    return copy


@inlined
def random_picks(generators: Array, strip: int) -> Any:
    """A random number for each lane, cut from one step of several SFC64 generators."""
    a, b = view(load(generators, 0, strip), np.uint64), view(load(generators, 1, strip), np.uint64)
    c, counter = view(load(generators, 2, strip), np.uint64), view(load(generators, 3, strip), np.uint64)
    bits = a + b + counter
    store(generators, 0, strip, view(b ^ (b >> 11), generators.dtype))
    store(generators, 1, strip, view(c + (c << 3), generators.dtype))
    store(generators, 2, strip, view(((c << 24) | (c >> 40)) + bits, generators.dtype))
    store(generators, 3, strip, view(counter + 1, generators.dtype))
    return view(bits, generators.dtype)


@inlined
def random_word(words: Words) -> np.uint64:
    made = words.made
    if not made[LANES]:
        for strip in range(strips()):
            store(made, 0, strip, random_picks(words.generators, strip))
        made[LANES] = LANES
    made[LANES] -= np.uint64(1)
    return np.uint64(made[made[LANES]])


@inlined
def draw_without_replacement(pick: Any, decks: Array, strip: int, picks_per_card: int) -> Any:
    """The card that each lane picks from its own deck, whose cumulative counts then drop by that card."""
    card = full(len(decks), decks.dtype)
    for value in range(len(decks)):
        up_to_value = load(decks, value, strip)
        store(
            decks, value, strip, up_to_value - where(pick < up_to_value, picks_per_card, full(0, decks.dtype))
        )
        card = where(pick < up_to_value, card - 1, card)
    return card


@inlined
def any_below(states: Array, bound: int) -> bool:
    below = 0
    for strip in range(strips()):
        below += count(load(states, 0, strip) < bound)
    return below > 0


@inlined
def lanes_below(states: Array, bound: int, listed: Array) -> int:
    """List the lanes whose states are below the bound, and give how many they are."""
    length = 0
    for strip in range(strips()):
        length = list_lanes(listed, length, strip, load(states, 0, strip) < bound)
    return length


@inlined
def eight(array: Array, first: int) -> tuple[Any, ...]:
    """Eight indices to store at. Many servers hold back each load until earlier stores have addresses."""
    part = array[first:]
    return part[0], part[1], part[2], part[3], part[4], part[5], part[6], part[7]


def room_for_lanes() -> Array:
    """For `lanes_below`, which writes eight at a time."""
    return np.zeros(LANES + 8, np.uint8)
