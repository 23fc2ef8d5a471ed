"""Dealing any number of games in chunks, on threads or on a cluster.

Each chunk has a fixed size and its own seed, so the counts don't depend on who deals which.
"""

import math
import operator
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import reduce
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from sim.dealing.launch import Deal, Result, SetUp
from sim.game.rules import Rules

Task = Future[tuple[Any, float]]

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


def chunk_games(rules: Rules) -> int:
    """About four million games, and fewer where games are long."""
    cards_in_a_game = 2 * rules.target / fmean(rules.cards)
    return 2**22 >> max(0, math.ceil(math.log2(cards_in_a_game / 16)))


def deal_chunks(deal: Deal[Result], job: Job, chunks: range) -> tuple[Result, float]:
    """The counts from these chunks, and the seconds that each took."""
    began = time.perf_counter()
    counts = (
        deal(
            np.random.SeedSequence(job.seed, spawn_key=(chunk,)),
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
                running.add(workers.submit(job, waiting[:taken]))
                waiting = waiting[taken:]
            finished, running = wait(running, timeout=0.25, return_when=FIRST_COMPLETED)
            for task in finished:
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


@contextmanager
def threads(set_up: SetUp[Any], size: int) -> Iterator[Workers]:
    deal = set_up()
    deal(np.random.SeedSequence(0), 0)  # compiles here, where Ctrl-C is heard and the clock isn't running
    stopped = threading.Event()
    pool = ThreadPoolExecutor(size, initializer=setattr, initargs=(_thread, "stopped", stopped))
    try:
        yield Workers(lambda job, chunks: pool.submit(deal_chunks, deal, job, chunks), lambda: size, 0.05)
        pool.shutdown()  # the threads are idle, and once they are gone solving may fork
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
