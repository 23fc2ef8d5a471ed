"""Telling a pure function from one that is random or keeps state.

A function is asked once about each situation, so an impure one would be frozen into an arbitrary strategy.
"""

import os
import random
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from types import FrameType
from typing import TypeVar

from sim.errors import InputError
from sim.policy.generators import ReadState, generators_of

Situation = TypeVar("Situation")

# Enough that a function which keeps state, or whose generator can't be watched, likely changes an answer.
_LEAST_CALLS = 300
_ROUNDS = 8  # another thread won't happen to draw random numbers in just these rounds


def draws_random_numbers(
    function: object, situations: Sequence[Situation], ask: Callable[[Situation], None]
) -> bool:
    """Whether the function uses a random generator when it is asked again, in another order.

    `ask` is to raise an error if an answer differs from the first.
    """
    again = list(situations) * (_LEAST_CALLS // len(situations) + 1)
    random.Random(0).shuffle(again)

    def ask_all() -> None:
        for situation in again:
            ask(situation)

    readers, may_use_the_system = generators_of(function)
    if may_use_the_system and _takes_bytes_from_the_system(ask_all):  # which is slow to watch
        return True
    for _ in range(_ROUNDS):
        began = time.perf_counter()
        readers = _changed_during(readers, ask_all)
        if not readers or len(sys._current_frames()) == 1:
            break
        # A generator that also moves during a longer pause is being used by another thread.
        by_others = _changed_during(readers, partial(time.sleep, 2 * (time.perf_counter() - began)))
        readers = [read for read in readers if read not in by_others]
    return bool(readers)


def impure(strategy: str, fault: str) -> InputError:
    return InputError(
        f"The strategy {strategy} {fault}; "
        "make it a pure function that returns the chance of hitting, such as 0.5."
    )


def _changed_during(readers: list[ReadState], run: Callable[[], None]) -> list[ReadState]:
    """The readers of those generators whose state changes while `run` runs."""
    before = [read() for read in readers]
    run()
    return [read for read, state in zip(readers, before, strict=True) if read() != state]


def _takes_bytes_from_the_system(run: Callable[[], None]) -> bool:
    """Whether `run` takes random bytes from the system, as `secrets` and an unseeded new generator do."""
    takes = False

    def watch(frame: FrameType, event: str, called: object) -> None:
        nonlocal takes
        if event == "c_call":
            takes |= called is os.urandom
        elif event == "call" and frame.f_code is random.Random.seed.__code__:
            takes |= frame.f_locals["a"] is None

    if sys.getprofile():  # a thread has one hook, and the user's profiler couldn't be put back
        return False
    sys.setprofile(watch)  # for this thread alone
    try:
        run()
    finally:
        sys.setprofile(None)
    return takes
