"""Giving up on a user's code that doesn't come back."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

_NO_LIMIT = nullcontext()


class OverrunError(BaseException):
    """No `Exception`, so that the code which overruns doesn't catch it."""


def time_limit(seconds: float | None) -> AbstractContextManager[None]:
    """Only the main thread hears an alarm, and Windows has none."""
    can_ring = (
        seconds and hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    )
    return _alarm_after(seconds) if seconds and can_ring else _NO_LIMIT


@contextmanager
def _alarm_after(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise OverrunError

    handler, timer = signal.signal(signal.SIGALRM, ring), signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
