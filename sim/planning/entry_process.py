"""Running a Python file from a folder of strategies, called an entry, in a process of its own.

So it can't stall sim or change another entry. This is no sandbox: an entry can do whatever its user can.
"""

import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

from sim import limits
from sim.errors import InputError
from sim.game.machine import Seat
from sim.inputs.guard import note_inputs
from sim.parallel import can_fork
from sim.planning import entry_server
from sim.planning.entry_server import EntryArguments, EntryInfo, FileRead, Stopped
from sim.policy.strategy import Kind, Strategy
from sim.policy.tracebacks import DescribedError


class EntryProcess:
    """One entry, loaded. The process ends when this object is dropped."""

    def __init__(self, source: str, seat: Seat) -> None:
        self.source, self.failure = source, ""
        self._replies, self._requests, child = _start(limits.ENTRY_SECONDS, limits.FILE_SECONDS)
        self.close = weakref.finalize(self, _end, os.getpid(), child, self._replies, self._requests)
        self.info: EntryInfo = self.call("load", source, seat)

    def call(self, method: str, *arguments: object) -> Any:
        """The result of calling a method of `entry_server._LoadedEntry` in the entry's process."""
        if not self.failure:
            reply = self._reply_to(method, arguments)
            if isinstance(reply, Exception):
                raise reply
            if not isinstance(reply, Stopped):
                return reply
            self.failure = reply.cause
        raise InputError(f"{self.source} {self.failure}.")

    def _reply_to(self, *request: object) -> object:
        try:
            self._requests.write(pickle.dumps(request))
            while isinstance(reply := pickle.load(self._replies), FileRead):
                note_inputs([reply.name])
        except (EOFError, OSError, pickle.UnpicklingError):
            return Stopped("ended its process or froze it; have it return a move instead")
        return reply


# By process id and thread, the entry that was asked last. A folder can hold too many to keep all running.
RunningEntries = dict[tuple[int, int], EntryProcess]


@dataclass(eq=False)
class EntryFunction:
    """Stands in for an entry's function. It asks the entry's process about each situation that is new."""

    source: str
    seat: Seat
    running: RunningEntries  # shared by a folder's entries
    answers: dict[EntryArguments, object] = field(default_factory=dict)

    def as_strategy(self, info: EntryInfo) -> Strategy:
        return Strategy(
            self.source,
            Kind.FUNCTION,
            self,
            info.looks_at,
            info.needs_dealers_cards,
            is_vetted=True,
            description=info.description,
            check_purity=self._check_purity,
        )

    def __call__(self, **named: object) -> object:
        if (seen := tuple(named.items())) not in self.answers:
            try:
                self.answers[seen] = self.process().call("decide", seen)
            except (InputError, DescribedError) as error:
                self.answers[seen] = copy.copy(error)  # without its traceback
        if isinstance(answer := self.answers[seen], Exception):
            raise copy.copy(answer)
        return answer

    def process(self) -> EntryProcess:
        if not (process := self._process_if_running()):
            process = self.running[_this_thread()] = EntryProcess(self.source, self.seat)
        return process

    def _process_if_running(self) -> EntryProcess | None:
        process = self.running.get(_this_thread())
        return process if process and process.source == self.source else None

    def _check_purity(self) -> None:
        if (process := self._process_if_running()) and not process.failure:
            process.call("check_purity")


def _this_thread() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


def _start(*seconds: float) -> tuple[IO[bytes], IO[bytes], "subprocess.Popen[bytes] | int"]:
    """A new process: its pipe of replies, its pipe of requests, and the child itself.

    `multiprocessing` would run the user's script again in it. A fork takes milliseconds, and a new
    interpreter over a tenth of a second.
    """
    (replies, their_replies), (their_requests, requests) = os.pipe(), os.pipe()
    child: subprocess.Popen[bytes] | int
    if not can_fork():
        program = f"from {entry_server.__name__} import serve; serve(0, 1, *{seconds})"
        child = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=their_requests,
            stdout=their_replies,
            stderr=subprocess.DEVNULL,
        )
    elif (child := os.fork()) == 0:
        os.close(replies)
        os.close(requests)
        entry_server.serve(their_requests, their_replies, *seconds)
    os.close(their_requests)
    os.close(their_replies)
    return os.fdopen(replies, "rb"), os.fdopen(requests, "wb", buffering=0), child


def _end(parent: int, child: "subprocess.Popen[bytes] | int", *pipes: IO[bytes]) -> None:
    if os.getpid() != parent:  # a forked copy of the object doesn't own the process
        return
    if isinstance(child, int):
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    else:
        child.kill()
        child.wait()
    for pipe in pipes:
        pipe.close()
