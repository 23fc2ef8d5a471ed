"""Telling a pure function from one that is random or keeps state.

A pure function always gives the same answer to the same situation. sim asks once about each situation and
keeps the answer, so with any other function it would play whatever happened to be said that once.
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
from sim.game.machine import Seat
from sim.policy.generators import ReadState, generators_of

Situation = TypeVar("Situation")

# Enough that a function which keeps state, or whose generator can't be watched, likely changes an answer.
_LEAST_CALLS = 300
_ROUNDS = 8  # another thread won't happen to draw random numbers in just these rounds
_PAUSE = 0.1  # seconds, in which another thread that uses a generator would show itself


class ImpureError(InputError):
    """A function's answers can't be kept in a table."""


class FlipsCoinsError(ImpureError):
    """A function draws random numbers as it decides, so its games can be dealt but not solved."""

    seat: Seat


def draws_random_numbers(
    function: object, situations: Sequence[Situation], ask: Callable[[Situation], None]
) -> bool:
    """Whether the function uses a random generator when it is asked again, in another order.

    `ask` is to raise an error if an answer differs from the first. An `ImpureError` is passed on only if
    no generator accounts for it.
    """
    again, changed = list(situations) * (_LEAST_CALLS // len(situations) + 1), list[ImpureError]()
    random.Random(0).shuffle(again)

    def ask_all() -> None:
        for situation in again:
            try:
                ask(situation)
            except ImpureError as error:
                changed[1:] = [error]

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
    if changed and not readers:
        raise changed[0]
    return bool(readers)


def refuse_if_it_drew_once(name: str, function: object, ask_all: Callable[[], object]) -> None:
    """Refuse a function that draws when it is first asked, and from then on remembers what it drew."""
    drew = _changed_during(generators_of(function)[0], ask_all)
    if drew and not _changed_during(drew, ask_all) and not _changed_during(drew, partial(time.sleep, _PAUSE)):
        raise drew_once(name)


def drew_once(strategy: str) -> ImpureError:
    return ImpureError(
        f"The strategy {strategy} draws random numbers once and keeps them, so every game would get the same "
        "ones; draw again in each game, or return the chance of hitting, such as 0.5."
    )


def flips_coins(strategy: str, seat: Seat) -> FlipsCoinsError:
    error = FlipsCoinsError(
        f"The strategy {strategy} draws random numbers, so only sim run and sim compare can play it, from a "
        "fresh deck; have it return the chance of hitting instead, such as 0.5."
    )
    error.seat = seat
    return error


def changed_its_move(strategy: str, on_the_hand: str) -> ImpureError:
    return ImpureError(
        f"The strategy {strategy} is random or keeps state, as it changed its move{on_the_hand}; "
        "have it always answer the same, and to mix moves return the chance of hitting, such as 0.5."
    )


def _changed_during(readers: list[ReadState], run: Callable[[], object]) -> list[ReadState]:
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
