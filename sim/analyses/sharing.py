"""Solving several games at once.

A walk holds the GIL, so only processes share all of the work. They are forked, which takes milliseconds and
needs no strategy to be pickled. Where that isn't safe, threads share the compiled part.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing.connection import Connection
from typing import TypeVar

from sim.feedback import progress, watcher
from sim.inputs.sampling import usable_cores
from sim.policy.strategy import Matchup

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_PROCESSES, MOST_THREADS = 8, 3  # more would take much memory for little gain
WORTH_SHARING = 0.25  # seconds
_TURNS = 8  # that each process takes, at a run of items. Neighbours often share a walk's work


def is_ours(matchup: Matchup) -> bool:
    """A user's function is asked only on the user's own thread, where it can be watched and timed."""
    return all(each.built_in or each.is_vetted for each in (matchup.player, matchup.dealer))


def side_by_side(
    task: str, solve: Callable[[Item], Result], items: Sequence[Item], shares: bool
) -> Iterator[Result]:
    """The results in order. They must be plain data, and whatever `solve` caches may be lost."""
    for done, result in enumerate(
        _shared(solve, items) if shares and usable_cores() > 1 else map(solve, items), 1
    ):
        progress(task, done / len(items))
        yield result


def for_each_matchup(
    task: str, solve: Callable[[Matchup], Result], matchups: Sequence[Matchup]
) -> Iterator[Result]:
    return side_by_side(task, solve, matchups, all(map(is_ours, matchups)))


def _shared(solve: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The first is solved here, which loads the compiled code, and so are all that look like quick work."""
    for done, item in enumerate(items, 1):
        began = time.perf_counter()
        result, rest = solve(item), len(items) - done
        is_worth_it = rest > 1 and rest * (time.perf_counter() - began) > WORTH_SHARING
        yield result
        if is_worth_it:
            # Another thread might hold a lock, which a forked process would wait on for ever.
            is_alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
            yield from (_in_processes if sys.platform == "linux" and is_alone else _in_threads)(
                solve, items[done:]
            )
            return


def _in_threads(solve: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    size, running = min(usable_cores(), MOST_THREADS), deque[Future[Result]]()
    pool = ThreadPoolExecutor(size)
    try:
        for item in items:
            running.append(pool.submit(solve, item))
            if len(running) > size:
                yield running.popleft().result()
        yield from (each.result() for each in running)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _in_processes(solve: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    size, context = min(usable_cores(), MOST_PROCESSES, len(items)), multiprocessing.get_context("fork")
    owners = [number // max(1, len(items) // (size * _TURNS)) % size for number in range(len(items))]
    with ExitStack() as stack:
        pipes: list[Connection] = []
        for owner in range(size):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(stack.enter_context(ours))
            share = [item for item, each in zip(items, owners, strict=True) if each == owner]
            with theirs:
                child = context.Process(target=_send_all, args=(solve, share, theirs), daemon=True)
                child.start()
            stack.callback(child.join)
            stack.callback(child.kill)
        for item, owner in zip(items, owners, strict=True):
            try:
                result = pipes[owner].recv()
            except (EOFError, OSError):  # whatever stopped it then happens here, where it can be reported
                result = solve(item)
            yield result


def _send_all(solve: Callable[[Item], Result], items: Sequence[Item], pipe: Connection) -> None:
    """In a forked process."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        watcher.set(None)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        for item in items:
            pipe.send(solve(item))
    finally:
        os._exit(0)


def _end_with_parent() -> None:
    """A parent that is killed can't stop its children."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
