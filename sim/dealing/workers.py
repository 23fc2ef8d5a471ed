"""Dealing one job, wherever the user asked for it."""

import time
from collections.abc import Iterator
from itertools import accumulate

from sim.dealing import chunks, cluster
from sim.dealing.chunks import Result, SetUp
from sim.inputs.sampling import Sampling


def growing_counts(
    set_up: SetUp[Result], job: chunks.Job, sampling: Sampling
) -> Iterator[tuple[Result, float]]:
    """The counts so far and the seconds that they took, each time that more are finished."""
    client = sampling.client
    with (
        cluster.workers_of(client, set_up)
        if client is not None
        else chunks.threads(set_up, sampling.threads) as workers
    ):
        began = time.perf_counter()
        for counts in accumulate(chunks.deal_all(workers, job)):
            yield counts, time.perf_counter() - began
