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
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

from sim import limits
from sim.errors import InputError
from sim.game.machine import Seat
from sim.inputs.guard import note_inputs
from sim.parallel import can_fork
from sim.planning import entry_server
from sim.planning.entry_server import Answers, EntryInfo, FileRead, Names, Question, Stopped
from sim.policy.strategy import Kind, Strategy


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
            self._requests.flush()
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
    answers: Answers = field(default_factory=lambda: defaultdict(dict))
    has_flipped: bool = False  # so its answers can't be kept

    def as_strategy(self, info: EntryInfo) -> Strategy:
        return Strategy(
            self.source,
            Kind.FUNCTION,
            self,
            info.looks_at,
            info.needs_dealers_cards,
            is_known_pure=True,
            description=info.description,
            drew_as_it_loaded=info.drew_as_it_loaded,
            entry=self,
        )

    def __call__(self, **named: object) -> object:
        (answer,) = self.answers_to(tuple(named), [tuple(named.values())])
        if isinstance(answer, Exception):
            raise copy.copy(answer)  # so that what is kept gets no traceback
        return answer

    def answers_to(self, names: Names, questions: Sequence[Question]) -> list[object]:
        known = {} if self.has_flipped else self.answers[names]
        if new := list(dict.fromkeys(each for each in questions if each not in known)):
            try:
                known.update(zip(new, self.call("decide", names, new), strict=True))
            except InputError as error:
                known.update(dict.fromkeys(new, copy.copy(error)))
        return [known[each] for each in questions]

    def flips_coins(self) -> bool:
        process = self._process_if_running()
        flips = bool(process and not process.failure and process.call("flips_coins"))
        self.has_flipped |= flips
        return flips

    def call(self, method: str, *arguments: object) -> Any:
        return self.process().call(method, *arguments)

    def process(self) -> EntryProcess:
        if not (process := self._process_if_running()):
            process = self.running[_this_thread()] = EntryProcess(self.source, self.seat)
        return process

    def _process_if_running(self) -> EntryProcess | None:
        process = self.running.get(_this_thread())
        return process if process and process.source == self.source else None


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
    return os.fdopen(replies, "rb"), os.fdopen(requests, "wb"), child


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
        with suppress(OSError):  # a request may be left that the process never took
            pipe.close()
