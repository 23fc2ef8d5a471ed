"""Dealing on a Dask cluster. Workers are sent arrays, never a user's code."""

import logging
import pkgutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sim.dealing.chunks import Inbox, Job, SetUp, Workers, deal_chunks
from sim.errors import ClusterError, InputError
from sim.feedback import log
from sim.version import __version__

if TYPE_CHECKING:
    from distributed import Client

# Seconds to wait for the scheduler, for a first worker, and for workers that are likely to come: those of a
# cluster that starts its own, or those that were lost during a run.
SCHEDULER_WAIT, FIRST_WORKER_WAIT, LIKELY_WORKER_WAIT = 5, 30, 600
QUIET_WAIT = 5  # seconds without workers before that is remarked on
TASKS_A_SECOND = 25  # that the scheduler is given, however large the cluster


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs the cluster extra; run pip install ".[cluster]" in the clone.'
        ) from None
    for name in "distributed", "distributed.client":  # or they log tracebacks of errors that we explain
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=SCHEDULER_WAIT, set_as_default=False)
    except ValueError:
        raise InputError(f"{address!r} is not a scheduler's address; write it as tcp://HOST:PORT.") from None
    except (OSError, RuntimeError):
        raise ClusterError(
            f"No scheduler answers at {address}; check the address, or run dask scheduler."
        ) from None
    try:
        yield client
    finally:
        client.close(timeout=SCHEDULER_WAIT)


@contextmanager
def workers_of(client: "Client", set_up: SetUp[Any]) -> Iterator[Workers]:
    counted_at, threads = 0.0, 0

    def size() -> int:
        nonlocal counted_at, threads
        if time.monotonic() > counted_at + 1:
            threads, counted_at = _threads(client, LIKELY_WORKER_WAIT), time.monotonic()
        return threads

    try:
        first_wait = FIRST_WORKER_WAIT if client.cluster is None else LIKELY_WORKER_WAIT
        threads, counted_at = _threads(client, first_wait), time.monotonic()
        task_seconds = max(1.0, threads / TASKS_A_SECOND)
        # A function of the standard library is sent by name, so it runs on a worker that lacks sim. A lambda
        # would be sent as bytecode, which crashes another version of Python.
        for worker, version in client.run(pkgutil.resolve_name, "sim:__version__", on_error="return").items():
            _check_version(version, __version__, f"The worker at {worker}")
        # The result of a task, unlike scattered data, is made again if its worker dies.
        sent = client.submit(tuple, [_Parcel(set_up)], pure=False)
        pool = client.get_executor(pure=False)
        yield Workers(
            lambda job, chunks: pool.submit(_deal_there, sent, __version__, job, chunks),
            size,
            task_seconds,
            Inbox(),
        )
    except (ClusterError, InputError, MemoryError):
        raise
    except Exception as error:
        raise ClusterError(
            f"The cluster failed with {error!r:.200}; "
            "check that the scheduler and workers are up, with the same versions of Python, Dask and sim."
        ) from None


class _Parcel:
    """Keeps Dask from looking inside a layout for tasks."""

    def __init__(self, set_up: SetUp[Any]) -> None:
        self.set_up = set_up


def _threads(client: "Client", seconds: float) -> int:
    """How many the workers have, once there are any. Dask itself would wait for ever."""
    began, request, remarked = time.monotonic(), None, False
    while not (threads := sum(client.nthreads().values())):
        # An adaptive cluster starts workers only while a task is waiting.
        if request is None or request.done():
            request = client.submit(int, pure=False)
        waited = time.monotonic() - began
        if waited > seconds:
            request.cancel()
            raise ClusterError(
                f"The cluster has had no workers for {seconds:g} seconds; start one with dask worker ADDRESS."
            )
        if waited > QUIET_WAIT and not remarked:
            log.warning(f"The cluster has no workers; waiting up to {seconds:g} seconds for one.")
            remarked = True
        time.sleep(0.1)
    return int(threads)


def _deal_there(sent: tuple[_Parcel], version: str, job: Job, chunks: range) -> tuple[Any, float]:
    _check_version(__version__, version, "A worker that joined late")
    return deal_chunks(sent[0].set_up(), job, chunks)


def _check_version(found: object, wanted: str, worker: str) -> None:
    if found != wanted:
        has = f"version {found} of sim" if isinstance(found, str) else "no sim"
        raise ClusterError(
            f"{worker} has {has}, but this is version {wanted}; install the same version there."
        )
