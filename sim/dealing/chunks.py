"""Dealing any number of games in chunks, on threads or on a cluster.

Each chunk has a fixed size and its own seed, so the counts don't depend on who deals which.
"""

import math
import operator
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import reduce
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sim.game.rules import Rules

Seed = np.random.SeedSequence
Result = TypeVar("Result")
Deal = Callable[[Seed, int], Result]  # so many from a seed. Results can be added up
SetUp = Callable[[], Deal[Result]]  # which a cluster can be sent
Task = Future[tuple[Any, float]]
Inbox = SimpleQueue[Callable[[], None] | None]  # calls for the main thread to make; None just wakes it

_thread = threading.local()


class Job(NamedTuple):
    games: int
    seed: int
    chunk_games: int


class Workers(NamedTuple):
    """Threads or a cluster that are ready to deal one table."""

    submit: Callable[[Job, range], Task]
    size: Callable[[], int]
    task_seconds: float  # long enough to hide the cost of scheduling, short enough to stop promptly
    inbox: Inbox


def chunk_games(rules: Rules) -> int:
    """About four million games, and fewer where games are long."""
    cards_in_a_game = 2 * rules.cards_in_a_hand
    return 2**22 >> max(0, math.ceil(math.log2(cards_in_a_game / 16)))


def deal_chunks(deal: Deal[Result], job: Job, chunks: range) -> tuple[Result, float]:
    """The counts from these chunks, and the seconds that each took."""
    began = time.perf_counter()
    counts = (
        deal(
            Seed(job.seed, spawn_key=(chunk,)),
            min(job.chunk_games, job.games - chunk * job.chunk_games),
        )
        for chunk in chunks
    )
    return reduce(operator.add, counts), (time.perf_counter() - began) / len(chunks)


def deal_all(workers: Workers, job: Job) -> Iterator[Any]:
    """The counts of each task as it finishes. Only a few are ever under way, so memory stays constant."""
    waiting = range(-(-job.games // job.chunk_games))
    running: set[Task] = set()
    batch = 1
    try:
        while waiting or running:
            slots = 2 * workers.size()
            while waiting and len(running) < slots:
                # Tasks shrink towards the end, so that all workers finish together.
                taken = max(1, min(batch, len(waiting) // slots))
                running.add(task := workers.submit(job, waiting[:taken]))
                task.add_done_callback(lambda _: workers.inbox.put(None))
                waiting = waiting[taken:]
            with suppress(Empty):
                if call := workers.inbox.get(timeout=0.25):
                    call()
            for task in [task for task in running if task.done()]:
                running.remove(task)
                counts, seconds = task.result()
                batch = min(4 * batch, int(workers.task_seconds / seconds) + 1)
                yield counts
    finally:
        for task in running:
            task.cancel()


def give_up_if_stopped() -> None:
    """For a chunk that may be long, so that Ctrl-C needn't wait for it."""
    if hasattr(_thread, "stopped") and _thread.stopped.is_set():
        raise CancelledError


def on_main_thread(call: Callable[[], Result]) -> Result:
    """Have the thread that began the job make the call. If that raises an error, the job ends with it."""
    if not hasattr(_thread, "inbox"):
        return call()
    answers = SimpleQueue[Result]()
    _thread.inbox.put(lambda: answers.put(call()))
    while True:
        with suppress(Empty):
            return answers.get(timeout=0.1)
        give_up_if_stopped()


@contextmanager
def threads(set_up: SetUp[Any], size: int) -> Iterator[Workers]:
    deal = set_up()
    deal(Seed(0), 0)  # compiles here, where Ctrl-C is heard and the clock isn't running
    stopped, inbox = threading.Event(), Inbox()
    pool = ThreadPoolExecutor(size, initializer=lambda: vars(_thread).update(stopped=stopped, inbox=inbox))
    try:
        yield Workers(
            lambda job, chunks: pool.submit(deal_chunks, deal, job, chunks), lambda: size, 0.05, inbox
        )
        pool.shutdown()  # the threads are idle, and once they are gone solving may fork
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
