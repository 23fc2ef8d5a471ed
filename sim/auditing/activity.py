"""Whether a silent process is working, asleep or waiting for input. Only Linux tells."""

import os
import platform
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_READ_CALL = {"x86_64": b"0", "aarch64": b"63"}.get(platform.machine())
CAN_TELL = sys.platform == "linux" and bool(_READ_CALL) and Path("/proc/self/syscall").exists()


class Activity(NamedTuple):
    is_working: bool = False  # on a processor, or queueing for one
    # If it waits for input: the thread and how often that has slept, which tells one wait from the next.
    wait: tuple[str, bytes] | None = None


def activity_of(processes: Iterable[int]) -> Activity:
    for process in processes if CAN_TELL else ():
        with suppress(OSError):  # it has just ended
            if (found := _of_threads(process)) != Activity():
                return found
    return Activity()


def _of_threads(process: int) -> Activity:
    threads = os.open(f"/proc/{process}/task", os.O_RDONLY)
    try:
        for thread in os.listdir(threads):  # noqa: PTH208
            call = _read(threads, f"{thread}/syscall").split()
            if call == [b"running"]:
                return Activity(is_working=True)
            if call[:2] == [_READ_CALL, b"0x0"]:
                status = _read(threads, f"{thread}/status")
                # It may have woken between the two looks.
                if not (sleeps := re.search(rb"State:\sS.*\nvoluntary_ctxt_switches:\s(\d+)", status, re.S)):
                    return Activity(is_working=True)
                return Activity(wait=(thread, sleeps[1]))
    finally:
        os.close(threads)
    return Activity()


def _read(folder: int, name: str) -> bytes:
    file = os.open(name, os.O_RDONLY, dir_fd=folder)
    try:
        return os.read(file, 2**14)
    finally:
        os.close(file)
