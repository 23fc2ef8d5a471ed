"""Telling a pure function from one that is random or keeps state, which a table would freeze arbitrarily."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from sim.policy.generators import ReadState, may_use_entropy, state_readers, uses_entropy
from sim.policy.reach import reachable
from sim.policy.strategy import Decide

Situation = TypeVar("Situation")

# Enough that a function which keeps state, or whose generator can't be watched, is likely to waver.
_SECOND_ASKINGS = 300
# Another thread doesn't draw in step with so many calls in a row.
_IN_A_ROW = 20
# A function that explores once in a thousand calls wavers within these.
_MOST_ASKINGS, _MOST_SECONDS = 100_000, 2.0


def draws_random_numbers(
    function: Decide, situations: Sequence[Situation], ask: Callable[[Situation], None]
) -> bool:
    """Whether the function uses a generator when asked again, in other orders. `ask` raises if it wavers."""
    again = list(situations) * (_SECOND_ASKINGS // len(situations) + 1)
    random.Random(0).shuffle(again)

    def ask_backwards() -> None:
        for situation in reversed(situations):
            ask(situation)

    objects = reachable(function)
    readers = state_readers(objects)
    was_alone = _is_the_only_thread()
    before = [read() for read in readers]
    if not may_use_entropy(objects):  # which is slow to watch
        ask_backwards()
    elif uses_entropy(ask_backwards):
        return True
    for situation in again:
        ask(situation)
    moved = [read for read, state in zip(readers, before, strict=True) if read() != state]
    if was_alone and _is_the_only_thread():
        return bool(moved)
    calls = (partial(ask, situation) for situation in situations)
    suspects = ((read, call) for call in calls for read in moved if _always_moves(read, call))
    suspect = next(suspects, None) if moved else None
    return suspect is not None and _is_the_cause(*suspect)


def _is_the_only_thread() -> bool:
    return len(sys._current_frames()) == 1


def _moves(read: ReadState, call: Callable[[], None]) -> bool:
    before = read()
    call()
    return read() != before


def _always_moves(read: ReadState, call: Callable[[], None]) -> bool:
    return all(_moves(read, call) for _ in range(_IN_A_ROW))


def _is_the_cause(read: ReadState, call: Callable[[], None]) -> bool:
    """Whether a generator moves in each call, and rests in each longer pause that other threads are given."""
    for _ in range(_IN_A_ROW):
        start = time.perf_counter()
        if not _moves(read, call) or _moves(read, partial(time.sleep, 2 * (time.perf_counter() - start))):
            break
    else:
        return True
    # Another thread is drawing from it, so its state proves nothing. Only a change of answer does.
    deadline = time.perf_counter() + _MOST_SECONDS
    for _ in range(_MOST_ASKINGS):
        call()
        if time.perf_counter() > deadline:
            break
    return False
