"""Running someone else's program within limits, and leaving nothing of it behind.

No limit goes by the wall clock, which would fail honest code on a busy machine. One is on processor time,
and the others are on time spent asleep.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import cast

import psutil

from sim import limits
from sim.auditing import activity, terminals

Command = Sequence[str] | str  # a str is for the shell

_MARK = "SIM_AUDIT"  # a variable that all of a program's descendants inherit, and can be found by
_SETTINGS = {
    "TERM": "dumb",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHON_COLORS": "0",
}
# In seconds:
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.02  # between looks at a silent program
_SETTLING = 0.005  # of silence after a question, for the rest of it to come
_DELIVERY = 0.03  # for an answer to reach it
_CHECKUP = 0.1  # between looks at its children and at what they all use


class StuckError(Exception):
    """A program is past a limit. The message completes "The program ..."."""


class CancelledError(Exception):
    """The audit was interrupted."""


class Host:
    """What all the programs of an audit share."""

    def __init__(self, scratch: Path, cores: int) -> None:
        self.scratch = scratch
        self.cores = threading.Semaphore(cores)
        self.cancelled = threading.Event()
        self._environment = os.environ | _SETTINGS | {_MARK: str(scratch)}

    @contextmanager
    def core(self) -> Iterator[Callable[[], None]]:
        """Waits for a free core. What it yields gives the core up early."""
        with ExitStack() as holding:
            holding.enter_context(self.cores)
            if self.cancelled.is_set():
                raise CancelledError
            yield holding.close

    @contextmanager
    def running(
        self, command: Command, folder: Path, on_sleep: Callable[[], None], seconds: int | None = None
    ) -> Iterator["Running"]:
        """Raises OSError if it can't be started. `seconds` replaces the usual limit on processor time."""
        with ExitStack() as closing:
            terminal = terminals.Terminal(self.scratch, closing)
            process = psutil.Popen(
                command,
                shell=isinstance(command, str),
                cwd=folder,
                env=self._environment,
                stdin=terminal.stdin,
                stdout=terminal.stdout,
                stderr=terminal.stdout,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            running = Running(process, terminal, self.cancelled, on_sleep, seconds or limits.GAME_SECONDS)
            closing.callback(running.end)
            yield running

    def end_strays(self) -> None:
        """Children that left their parent's process group, or outlived their parent on Windows."""
        for process in psutil.process_iter():
            # On macOS, psutil 7.2.2 raises SystemError for some processes that it may not look into.
            with suppress(psutil.Error, OSError, SystemError):
                if process.environ().get(_MARK) == str(self.scratch):
                    process.kill()


class Running:
    """One run of a program."""

    def __init__(
        self,
        process: psutil.Popen,
        terminal: terminals.Terminal,
        cancelled: threading.Event,
        on_sleep: Callable[[], None],
        seconds: int,
    ) -> None:
        self._process, self._terminal, self._cancelled = process, terminal, cancelled
        self._on_sleep, self._most_seconds = on_sleep, seconds
        self._family: list[psutil.Process] = [process]
        self._printed, self._taken = bytearray(), 0
        self._answered_wait: object = None
        self._seconds_used = self._asleep = self._since_checkup = 0.0
        if sys.platform == "linux":  # so that an endless loop ends even if sim is killed
            with suppress(psutil.Error, OSError):
                process.rlimit(psutil.RLIMIT_CPU, (4 * seconds, 4 * seconds))

    @property
    def status(self) -> int | None:
        """None until it exits."""
        return cast("int | None", self._process.poll())

    def type(self, answer: str) -> None:
        os.write(self._terminal.keyboard, f"{answer}\n".encode())

    def take_output(self) -> str:
        """What it has printed since this was last called."""
        text, self._taken = self._untaken(), len(self._printed)
        return text

    def wait(self, ends_in_question: Callable[[str], bool], patience: float | None = None) -> bool:
        """Until it exits or wants an answer. False if it sleeps for `patience` seconds instead."""
        silent = asleep = 0.0
        while True:
            pause = min(max(silent / 4, _SHORTEST_PAUSE), _LONGEST_PAUSE) if self._printed else _LONGEST_PAUSE
            if self._heard(pause):
                silent = asleep = 0.0
                self._checkup(_SHORTEST_PAUSE, is_working=True)
                continue
            now = activity.activity_of(each.pid for each in self._family)
            # With nothing printed, it may only be that the last answer is still on its way.
            is_new_wait = now.wait not in (None, self._answered_wait) and (
                self._has_output or silent > _DELIVERY
            )
            if is_new_wait or self.status is not None:
                self._answered_wait = now.wait
                while self._heard(0):
                    pass
                return True
            silent += pause
            if silent >= _SETTLING and not now.is_working and ends_in_question(self._untaken()):
                return True
            asleep += self._checkup(pause, now.is_working)
            if asleep >= (patience or limits.SILENT_SECONDS):
                return False

    def reacts(self, seconds: float) -> bool:
        """Whether it prints, exits or wants an answer before it has slept so long."""
        return self.wait(bool, seconds) or self._has_output

    def end(self) -> None:
        if sys.platform == "win32":
            self._find_family()
        else:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for each in self._family:
            with suppress(psutil.Error, OSError):
                each.kill()
        self._process.wait()

    @property
    def _has_output(self) -> bool:
        return len(self._printed) > self._taken

    def _untaken(self) -> str:
        return self._printed[self._taken :].decode(errors="replace")

    def _heard(self, seconds: float) -> bool:
        if self._cancelled.is_set():
            raise CancelledError
        self._printed += (more := self._terminal.read(seconds))
        if len(self._printed) > limits.GAME_BYTES:
            raise StuckError(f"printed more than {limits.GAME_BYTES:,} characters, as an endless loop would")
        return bool(more)

    def _checkup(self, seconds: float, is_working: bool) -> float:
        """Now and then, check the limits. Gives the time that it is found to have slept."""
        self._since_checkup += seconds
        if self._since_checkup < _CHECKUP:
            return 0
        passed, self._since_checkup, before = self._since_checkup, 0, self._seconds_used
        self._find_family()
        self._seconds_used, memory = _usage(self._family)
        if self._seconds_used > self._most_seconds:
            raise StuckError(
                f"was still computing after {self._most_seconds} seconds of processor time, "
                "as an endless loop would be"
            )
        if memory > limits.GAME_MEGABYTES * 10**6:
            raise StuckError(f"took more than {limits.GAME_MEGABYTES:,} MB of memory")
        if len(self._family) > limits.GAME_PROCESSES:
            raise StuckError(f"started more than {limits.GAME_PROCESSES} other programs")
        if is_working or self._seconds_used > before:
            return 0
        self._on_sleep()
        self._asleep += passed
        if self._asleep > limits.ASLEEP_SECONDS:
            raise StuckError(f"had not finished after pausing for {limits.ASLEEP_SECONDS} seconds in all")
        return passed

    def _find_family(self) -> None:
        with suppress(psutil.Error):
            self._family = [self._process, *self._process.children(recursive=True)]


def _usage(family: Sequence[psutil.Process]) -> tuple[float, int]:
    """Seconds of processor time, and bytes of memory."""
    seconds, memory = 0.0, 0
    for process in family:
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])  # with that of the children that it has waited for
            memory += process.memory_info().rss
    return seconds, memory
