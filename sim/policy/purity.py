"""Telling a pure function from one that is random or keeps state, which a table would freeze arbitrarily."""

import random
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from sim.policy.strategy import Decide

Situation = TypeVar("Situation")

# Enough that a private random generator is unlikely to give the same answers by luck.
_SECOND_ASKINGS = 300


def draws_random_numbers(
    function: Decide, situations: Sequence[Situation], ask: Callable[[Situation], None]
) -> bool:
    """Whether the function uses a generator when asked again, in other orders. `ask` raises if it wavers."""
    again = list(situations) * (_SECOND_ASKINGS // len(situations) + 1)
    random.Random(0).shuffle(again)

    def moves_a_generator(order: Sequence[Situation]) -> bool:
        before = _global_generators()
        for situation in order:
            ask(situation)
        return _global_generators() != before

    # Both rounds must move a generator, since another thread may happen to during one.
    return all([moves_a_generator(situations[::-1]), moves_a_generator(again)])


def _global_generators() -> object:
    numpy_random = sys.modules.get("numpy.random")
    numpy_state = numpy_random.get_state() if numpy_random else ()
    return random.getstate(), [bytes(part) if hasattr(part, "shape") else part for part in numpy_state]
