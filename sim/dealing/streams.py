"""Random numbers for games that each have a generator of their own, as Gymnasium's environments do.

Each step of a game takes one 64-bit word from its generator, and that word seeds a `Stream` for the step's
cards. A single environment asks NumPy for the word. A vector of them keeps its generators here, and they give
the same words as NumPy's, so a seed deals the same games either way.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from sim.dealing.drawing import Words, random_word
from sim.dealing.ordering import Array
from sim.jit import compiled, inlined

# A generator is a row of four words: the state of a PCG64 and its increment, each in two halves.
STATE_HIGH, STATE_LOW, INCREMENT_HIGH, INCREMENT_LOW = range(4)
_TIMES_HIGH, _TIMES_LOW = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)
_HALF, _LOW = np.uint64(32), np.uint64(2**32 - 1)


class Stream(NamedTuple):
    """A SplitMix64 generator. Unlike `Words`, it costs nothing to seed."""

    words: Array
    place: int  # of the word that is its state


def next_word(source: Words | Stream) -> np.uint64:
    """A random word from either kind of source, in compiled code."""
    raise TypeError("Only compiled code can call next_word.")


@overload(next_word, jit_options={"forceinline": True, "_nrt": False})  # type: ignore[untyped-decorator]
def _next_word_for(source: Any) -> Any:
    word_from: Any = _split_mix if source.instance_class is Stream else random_word

    def word(source: Any) -> Any:
        return word_from(source)

    return word


@inlined
def _split_mix(stream: Stream) -> np.uint64:
    stream.words[stream.place] += np.uint64(0x9E3779B97F4A7C15)
    word = stream.words[stream.place]
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.uint64(word ^ word >> np.uint64(31))


def generator_seeded(seed: int) -> list[int]:
    """As `numpy.random.default_rng(seed)` starts."""
    numbers = np.random.PCG64(seed).state["state"]
    return [*divmod(numbers["state"], 2**64), *divmod(numbers["inc"], 2**64)]


def generators_drawn(source: np.random.Generator, number: int) -> Array:
    """So many independent ones."""
    generators = source.integers(2**64, size=(number, 4), dtype=np.uint64)
    generators[:, INCREMENT_LOW] |= np.uint64(1)  # an increment must be odd
    return generators


@compiled
def draw_words(generators: Array, is_wanted: Array, words: Array) -> None:
    """The next word of each generator that is wanted. The others stay as they are."""
    for number in range(len(generators)):
        if is_wanted[number]:
            row = generators[number]
            high, low = row[STATE_HIGH], row[STATE_LOW]
            high = high * _TIMES_LOW + low * _TIMES_HIGH + _high_half_of_product(low, _TIMES_LOW)
            low = low * _TIMES_LOW + row[INCREMENT_LOW]
            high += row[INCREMENT_HIGH] + np.uint64(low < row[INCREMENT_LOW])
            row[STATE_HIGH], row[STATE_LOW] = high, low
            word, turn = high ^ low, high >> np.uint64(58)
            words[number] = word >> turn | word << (-turn & np.uint64(63))


@inlined
def _high_half_of_product(one: Any, other: Any) -> Any:
    middle = (one >> _HALF) * (other & _LOW) + ((one & _LOW) * (other & _LOW) >> _HALF)
    carry = (one & _LOW) * (other >> _HALF) + (middle & _LOW)
    return (one >> _HALF) * (other >> _HALF) + (middle >> _HALF) + (carry >> _HALF)
