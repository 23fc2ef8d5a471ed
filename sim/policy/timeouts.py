"""A time limit on a user's code that runs in sim's own process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

_NO_LIMIT = nullcontext()


class TimeLimitError(BaseException):
    """No `Exception`, so that the code which is too slow doesn't catch it."""


def time_limit(seconds: float | None) -> AbstractContextManager[None]:
    """It works by SIGALRM, so there is no limit on Windows, or on any thread but the main one."""
    if seconds and hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        return _alarm_after(seconds)
    return _NO_LIMIT


@contextmanager
def _alarm_after(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TimeLimitError

    handler, timer = signal.signal(signal.SIGALRM, stop), signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
