"""Dealing on a Dask cluster. Workers are sent arrays, never a user's code."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sim.dealing.chunks import Job, Workers, deal_chunks
from sim.dealing.launch import Counts, deal_function
from sim.dealing.layout import Layout
from sim.errors import ClusterError, InputError
from sim.version import __version__

if TYPE_CHECKING:
    from distributed import Client

PATIENCE = 5  # seconds to wait for a scheduler, or for a first worker
TASKS_A_SECOND = 25  # that the scheduler is given, however large the cluster


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs the cluster extra; run pip install ".[cluster]" in the clone.'
        ) from None
    for name in "distributed", "distributed.client":  # which log a traceback for what we put in a sentence
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except ValueError:
        raise InputError(f"{address!r} is not a scheduler's address; write it as tcp://HOST:PORT.") from None
    except (OSError, RuntimeError):
        raise ClusterError(
            f"No scheduler answers at {address}; check the address, or run dask scheduler."
        ) from None
    try:
        yield client
    finally:
        client.close(timeout=PATIENCE)


@contextmanager
def workers_of(client: "Client", layout: Layout) -> Iterator[Workers]:
    counted_at, threads = 0.0, 0

    def size() -> int:
        nonlocal counted_at, threads
        if time.monotonic() > counted_at + 1:
            threads, counted_at = _threads(client), time.monotonic()
        return threads

    try:
        task_seconds = max(1.0, size() / TASKS_A_SECOND)
        # By value, so that it runs even on a worker that lacks this package.
        for worker, version in client.run(lambda: __import__("sim").__version__, on_error="return").items():
            _check_version(version, __version__, f"The worker at {worker}")
        # The result of a task, unlike scattered data, is made again if its worker dies.
        sent = client.submit(tuple, [_Parcel(layout)], pure=False)
        pool = client.get_executor(pure=False)
        yield Workers(
            lambda job, chunks: pool.submit(_deal_there, sent, __version__, job, chunks), size, task_seconds
        )
    except (ClusterError, MemoryError):
        raise
    except Exception as error:
        raise ClusterError(
            f"The cluster failed with {error!r:.200}; "
            "check that the scheduler and workers are up, with this version of sim installed."
        ) from None


class _Parcel:
    """Keeps Dask from looking inside a layout for tasks."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout


def _threads(client: "Client") -> int:
    """How many the workers have. Dask itself would wait for ever for a first worker."""
    deadline = time.monotonic() + PATIENCE
    while not (threads := sum(client.nthreads().values())):
        if time.monotonic() > deadline:
            raise ClusterError("The cluster has no workers; start one with dask worker ADDRESS.")
        time.sleep(0.1)
    return int(threads)


def _deal_there(sent: tuple[_Parcel], version: str, job: Job, chunks: range) -> tuple[Counts, float]:
    _check_version(__version__, version, "A worker that joined late")
    return deal_chunks(deal_function(sent[0].layout), job, chunks)


def _check_version(found: object, wanted: str, worker: str) -> None:
    if found != wanted:
        has = f"version {found} of sim" if isinstance(found, str) else "no sim"
        raise ClusterError(
            f"{worker} has {has}, but this is version {wanted}; install the same version there."
        )
