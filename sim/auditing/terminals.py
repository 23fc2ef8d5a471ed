"""What a program's standard streams are connected to."""

import os
import select
import sys
import time
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path

_CHUNK = 2**16


class Pipe:
    """Input through a pipe, and output to a file, which unlike a pipe any system reads without blocking."""

    def __init__(self, scratch: Path, closing: ExitStack) -> None:
        path = scratch / uuid.uuid4().hex
        closing.callback(_remove, path)
        self.stdout = closing.enter_context(path.open("ab")).fileno()
        self._screen = closing.enter_context(path.open("rb", buffering=0))
        self.stdin, self.keyboard = os.pipe()
        closing.callback(os.close, self.stdin)
        closing.callback(os.close, self.keyboard)

    def read(self, seconds: float) -> bytes:
        """What has been printed, after waiting at most so long for there to be any."""
        if printed := self._screen.read(_CHUNK):
            return printed
        time.sleep(seconds)
        return self._screen.read(_CHUNK)


def _remove(path: Path) -> None:
    with suppress(OSError):  # on Windows, a child that was left behind may still hold it
        path.unlink()


if sys.platform == "win32":
    Terminal = Pipe
else:
    import termios

    class Terminal:
        """A pseudo-terminal. On a pipe, a program in C would hold its questions back in a buffer."""

        def __init__(self, scratch: Path, closing: ExitStack) -> None:
            self.keyboard, self.stdin = os.openpty()
            self.stdout = self.stdin
            closing.callback(os.close, self.stdin)
            closing.callback(os.close, self.keyboard)
            settings = termios.tcgetattr(self.stdin)
            settings[3] &= ~termios.ECHO
            termios.tcsetattr(self.stdin, termios.TCSANOW, settings)

        def read(self, seconds: float) -> bytes:
            is_ready = select.select([self.keyboard], [], [], seconds)[0]
            return os.read(self.keyboard, _CHUNK) if is_ready else b""
