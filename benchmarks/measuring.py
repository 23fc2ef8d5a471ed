"""Timing on a noisy machine: take turns, and keep each contender's best."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")
Rows = Iterable[list[str]]  # the first is the header

SIM = [sys.executable, "-m", "sim"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def best_rates(contenders: Mapping[Key, Callable[[], float]], rounds: int) -> dict[Key, float]:
    turns = [{key: rate() for key, rate in contenders.items()} for _ in range(rounds)]
    return {key: max(turn[key] for turn in turns) for key in contenders}


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def process_cost(command: list[str], folder: str, status: int = 0, **variables: str) -> Cost:
    """The wall time and peak memory of a whole process. It needs Linux or macOS."""
    watcher = [sys.executable, "-c", _WATCHER, *command]
    ended, elapsed, peak = subprocess.check_output(watcher, cwd=folder, env=os.environ | variables).split()
    if int(ended) != status:
        raise subprocess.CalledProcessError(int(ended), command)
    return Cost(float(elapsed), int(peak) / (2**20 if sys.platform == "darwin" else 2**10))


# A child's peak memory starts from its parent's, so the parent has to be a small process of its own.
_WATCHER = """
import resource, subprocess, sys, time
quiet, began = subprocess.DEVNULL, time.perf_counter()
status = subprocess.call(sys.argv[1:], stdin=quiet, stdout=quiet, stderr=quiet)
print(status, time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def print_table(rows: Rows) -> None:
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---" + "|--:" * (len(row) - 1) + "|")
    print()
