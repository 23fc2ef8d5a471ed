"""Results go to stdout. Notes, progress, and whatever a user's strategy prints go to stderr."""

import errno
import io
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import TYPE_CHECKING, TextIO

from sim import feedback
from sim.prose import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

QUIET_SECONDS = 0.5  # work that ends sooner shows no progress bar
REDRAW_SECONDS = 0.1


def set_up() -> None:
    """Make the three standard streams usable: a closed one reads as empty, or discards what it is given."""
    for descriptor, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
        if getattr(sys, name) is None or _is_closed(descriptor):
            _point_at_nothing(descriptor)
            setattr(sys, name, open(descriptor, mode, closefd=False))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _is_closed(descriptor: int) -> bool:
    """Open only in the wrong direction counts too, which is how `nohup` leaves stdin."""
    try:
        if not os.isatty(descriptor):  # touching a terminal would stop a job in the background
            os.write(descriptor, b"") if descriptor else os.read(descriptor, 0)
    except OSError as error:
        return error.errno == errno.EBADF
    return False


def _point_at_nothing(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
    os.set_inheritable(descriptor, True)


def emit(text: str) -> bool:
    """Write to stdout, and say whether anyone still reads it: `head` leaves early."""
    return _written(text, sys.stdout)


def remark(sentence: str) -> None:
    """Write a sentence to stderr."""
    with suppress(OSError):  # there is nowhere left to report it, and the result is still wanted
        _written(f"{printable(sentence)}\n", sys.stderr)


def _written(text: str, stream: TextIO) -> bool:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        _point_at_nothing(stream.fileno())  # or Python would try again at exit
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe is EINVAL on Windows
            raise
        return False
    return True


def in_colour(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    from rich.console import Console

    return not Console(file=stream).legacy_windows  # Windows' older console would print the colours' codes


def use_utf8(stream: TextIO) -> None:
    """Windows gives a redirected stream the local code page, which lacks the letters of many names."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors=stream.errors)


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        remark(record.getMessage())


@contextmanager
def notes_on_stderr() -> Iterator[None]:
    feedback.log.addHandler(handler := _Remarks())
    try:
        yield
    finally:
        feedback.log.removeHandler(handler)


@contextmanager
def working() -> Iterator[None]:
    """Keep stdout clean while the work runs, and show its progress on a terminal."""
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        # A library written in C, or another program, writes straight to the descriptor.
        stack.callback(os.close, stdout := os.dup(1))
        stack.callback(os.dup2, stdout, 1)
        os.dup2(2, 1)
        if sys.stderr.isatty():
            stack.callback(feedback.watcher.reset, feedback.watcher.set(_Bars(stack).show))
        yield


class _Bars:
    """A bar for each task that is under way."""

    def __init__(self, stack: ExitStack) -> None:
        self.stack, self.began, self.drawn = stack, time.monotonic(), 0.0
        self.progress: Progress | None = None
        self.bars: dict[str, TaskID] = {}

    def show(self, task: str, fraction: float) -> None:
        if time.monotonic() - self.began < QUIET_SECONDS or (fraction >= 1 and task not in self.bars):
            return
        if self.progress is None:
            from rich.console import Console
            from rich.progress import Progress

            self.progress = self.stack.enter_context(
                Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            )
        if task not in self.bars:
            self.bars[task] = self.progress.add_task(task, total=1, completed=fraction)  # type: ignore[arg-type]
        self.progress.update(self.bars[task], completed=fraction)
        if fraction >= 1:
            self.progress.remove_task(self.bars.pop(task))
        if time.monotonic() > self.drawn + REDRAW_SECONDS:  # with no thread, since solving may fork
            self.progress.refresh()
            self.drawn = time.monotonic()
