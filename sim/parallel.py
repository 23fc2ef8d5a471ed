"""The process pool: independent tasks, such as solving several games, on every core.

Walking a game holds the GIL, so only processes run all of it in parallel. They are forked, which takes
milliseconds and needs no strategy to be pickled. Where forking isn't safe, threads take their place.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from multiprocessing.connection import Connection
from typing import TypeVar

from sim.feedback import progress, watcher
from sim.inputs.guard import files_read_by, note_inputs
from sim.inputs.sampling import usable_cores
from sim.policy.strategy import Matchup

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_PROCESSES, MOST_THREADS = 8, 3  # more would take much memory for little gain
LEAST_SECONDS = 0.25  # of work that is worth starting a pool for
_BATCHES = 8  # for each process. Neighbouring items go together, since they can often use the same table


def map_in_parallel(
    task: str, work: Callable[[Item], Result], items: Sequence[Item], *, only_here: bool = False
) -> Iterator[Result]:
    """The results in order, with progress told under the name `task`.

    They must be plain data, and whatever `work` caches may be lost.
    """
    results = map(work, items) if only_here or usable_cores() == 1 else _here_until_slow(work, items)
    for done, result in enumerate(results, 1):
        progress(task, done / len(items))
        yield result


def for_each_matchup(
    task: str, solve: Callable[[Matchup], Result], matchups: Sequence[Matchup]
) -> Iterator[Result]:
    """A user's function is called only on the user's own thread, where it can be watched and timed."""
    seated = (strategy for each in matchups for strategy in (each.player, each.dealer))
    return map_in_parallel(task, solve, matchups, only_here=any(each.runs_users_code for each in seated))


def can_fork() -> bool:
    """Another thread might hold a lock, which a forked process would wait on for ever."""
    threads = [each for each in threading.enumerate() if each.name != _end_with_parent.__name__]
    return sys.platform == "linux" and len(threads) == 1


def _here_until_slow(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The first item is always done here, which loads the compiled code for all the others."""
    for done, item in enumerate(items, 1):
        began = time.perf_counter()
        result, left = work(item), len(items) - done
        is_slow = left > 1 and left * (time.perf_counter() - began) > LEAST_SECONDS
        yield result
        if is_slow:
            pool = (
                _in_processes if can_fork() and not multiprocessing.current_process().daemon else _in_threads
            )
            for result, files in pool(lambda item: files_read_by(work, item), items[done:]):
                note_inputs(files)
                yield result
            return


def _in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    size, running = min(usable_cores(), MOST_THREADS), deque[Future[Result]]()
    pool = ThreadPoolExecutor(size)
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > size:
                yield _result_of(running.popleft())
        yield from map(_result_of, running)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _result_of(future: Future[Result]) -> Result:
    """On Windows, Ctrl-C is heard only once a wait is over, so each is short."""
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()


def _in_processes(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`multiprocessing.Pool` would hang if a worker died, and `ProcessPoolExecutor` can't stop a busy one."""
    size, context = min(usable_cores(), MOST_PROCESSES, len(items)), multiprocessing.get_context("fork")
    batch = max(1, len(items) // (size * _BATCHES))
    workers = [number // batch % size for number in range(len(items))]
    with ExitStack() as stack:
        pipes: list[Connection] = []
        for worker in range(size):
            receiving, sending = context.Pipe(duplex=False)
            pipes.append(stack.enter_context(receiving))
            share = [item for item, each in zip(items, workers, strict=True) if each == worker]
            with sending:
                child = context.Process(target=_send_results, args=(work, share, sending), daemon=True)
                child.start()
            stack.callback(child.join)
            stack.callback(child.kill)
        for item, worker in zip(items, workers, strict=True):
            try:
                result = pipes[worker].recv()
            except (EOFError, OSError):  # whatever stopped it then happens here, where it can be reported
                result = work(item)
            yield result


def _send_results(work: Callable[[Item], Result], items: Sequence[Item], pipe: Connection) -> None:
    """In a forked process."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        watcher.set(None)
        gc.freeze()  # collecting the parent's objects would copy every page that holds one
        threading.Thread(target=_end_with_parent, name=_end_with_parent.__name__, daemon=True).start()
        for item in items:
            pipe.send(work(item))
    finally:
        os._exit(0)


def _end_with_parent() -> None:
    """A parent that is killed can't stop its children."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
